"""The library's parts, built together."""

from mediastudio.folders import DataFolder
from mediastudio.library.answers import AnswerRecords
from mediastudio.library.asset_search import AssetSearch
from mediastudio.library.asset_writer import AssetWriter
from mediastudio.library.derivatives import Derivatives
from mediastudio.library.drive_paths import DrivePaths
from mediastudio.library.edits import Edits
from mediastudio.library.exporting import Exporter
from mediastudio.library.files import AssetFiles
from mediastudio.library.index import SearchIndex
from mediastudio.library.intake import Intake
from mediastudio.library.integrity import Integrity
from mediastudio.library.labels import AssetLabels
from mediastudio.library.links import Links
from mediastudio.library.part_folders import clear_abandoned_parts
from mediastudio.library.plugins import Plugins
from mediastudio.library.records import AssetRecords
from mediastudio.library.sniffing import Sniffer
from mediastudio.library.stores import Stores
from mediastudio.library.texts import Texts
from mediastudio.library.transcripts import TranscriptRecords
from mediastudio.library.trash import Trash
from mediastudio.library.verification import Verifier
from mediastudio.settings import Settings
from mediastudio.store.database import Database


class Library:
    def __init__(self, database: Database, folder: DataFolder, settings: Settings) -> None:
        self.may_use_hardware = settings.hardware_encoding  # For encoding video.
        self.stores = stores = Stores(database, folder.assets, settings)
        self.integrity = integrity = Integrity(database, stores)
        self.index = index = SearchIndex(stores)
        self.records = AssetRecords(database)
        self.plugins = Plugins(settings.hardware_encoding)
        self.files = files = AssetFiles(stores, integrity, folder.cache, folder.scratch)
        self.writer = writer = AssetWriter(
            database, stores, index, settings.largest_asset, settings.largest_own_asset
        )
        self.sniffer = Sniffer(self.plugins, settings.allowed_image_types)
        self.derivatives = derivatives = Derivatives(self.plugins, writer, files, folder.scratch)
        self.texts = Texts(self.records, stores, integrity, derivatives)
        self.intake = Intake(self.sniffer, writer, files, self.texts, folder.scratch)
        self.edits = Edits(derivatives, writer, folder.scratch)
        self.exporter = Exporter(database, files, derivatives)
        self.search = AssetSearch(database, index)
        self.labels = AssetLabels(database, index)
        self.trash = Trash(database, stores, writer, index, files)
        self.verifier = Verifier(database, stores, integrity, index, self.sniffer, folder.scratch)
        self.paths = DrivePaths(database, self.records)
        self.links = Links(self.records, folder.link_key)
        self.transcripts = TranscriptRecords(database, index)
        self.answers = AnswerRecords(database, index)
        clear_abandoned_parts()

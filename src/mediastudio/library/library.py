"""The library's parts, built together."""

from mediastudio.folders import DataFolder
from mediastudio.library.files import AssetFiles
from mediastudio.library.intake import Intake
from mediastudio.library.records import AssetRecords
from mediastudio.library.stores import Stores
from mediastudio.settings import Settings
from mediastudio.store.database import Database


class Library:
    def __init__(self, database: Database, folder: DataFolder, settings: Settings) -> None:
        stores = Stores(database, folder.assets, settings)
        self.records = AssetRecords(database)
        self.intake = Intake(self.records, stores, folder.scratch, settings.largest_asset)
        self.files = AssetFiles(stores, folder.cache)

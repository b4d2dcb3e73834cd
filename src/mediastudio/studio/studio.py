"""The one place where the parts are built and joined."""

import asyncio
import functools
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from mediastudio.aliases import RenamedAttributes
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.text_backend import HostedTextBackend
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.backends.local.speech.voice_folders import FOLDERS_NOTE
from mediastudio.catalog.cache import ModelCache
from mediastudio.catalog.catalog import Catalog
from mediastudio.folders import DataFolder
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.history import History
from mediastudio.jobs.job import Job, State
from mediastudio.jobs.spend import Spending
from mediastudio.jobs.task_kind import TaskKind, TaskKinds
from mediastudio.library.asset import Asset
from mediastudio.library.library import Library
from mediastudio.library.recipes import CATALOG_TASKS
from mediastudio.runs.gate import SpendingGate
from mediastudio.runs.records import RunRecords
from mediastudio.runs.takes import Takes
from mediastudio.settings import MODEL_SETTINGS, Settings, load_settings
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents
from mediastudio.store.notes import Notes
from mediastudio.studio.catalog.downloads import ModelDownloads
from mediastudio.studio.catalog.drafts import Drafts
from mediastudio.studio.catalog.models import Models
from mediastudio.studio.events import CatalogChanged, Events, JobChanged, LibraryChanged, QueueChanged
from mediastudio.studio.hosted.account import Account
from mediastudio.studio.hosted.drive_files import DriveFiles
from mediastudio.studio.jobs.inputs import Inputs
from mediastudio.studio.jobs.money import Money, limits_of
from mediastudio.studio.jobs.operations import Jobs
from mediastudio.studio.jobs.quotes import Quotes
from mediastudio.studio.jobs.runs import Runs
from mediastudio.studio.library.assets import Assets
from mediastudio.studio.looks.saved_palettes import SavedPalettes
from mediastudio.studio.upkeep.database_upkeep import open_database
from mediastudio.studio.upkeep.ownership import PATIENCE, owned
from mediastudio.timeline.caption_style import STYLE_NOTE

if TYPE_CHECKING:
    from mediastudio.runs.unblocker import Unblocker
    from mediastudio.studio.agents.agent_film_exports import AgentFilmExports
    from mediastudio.studio.agents.agent_films import AgentFilms
    from mediastudio.studio.agents.agent_jobs import AgentJobs
    from mediastudio.studio.agents.agent_library import AgentLibrary
    from mediastudio.studio.agents.agent_scripts import AgentScripts
    from mediastudio.studio.agents.agent_transcripts import AgentTranscripts
    from mediastudio.studio.agents.agent_workflows import AgentWorkflows
    from mediastudio.studio.agents.drive import AgentDrive
    from mediastudio.studio.agents.operations import Agents
    from mediastudio.studio.agents.picks import Picks
    from mediastudio.studio.agents.saved_work import SavedWork
    from mediastudio.studio.catalog.preferences import Preferences
    from mediastudio.studio.films.exports import FilmExports
    from mediastudio.studio.films.operations import Films
    from mediastudio.studio.films.planners import FilmPlanners
    from mediastudio.studio.films.sources import FilmSources
    from mediastudio.studio.films.store import FilmStore
    from mediastudio.studio.free_work import FreeWork
    from mediastudio.studio.hosted.organization import Organization
    from mediastudio.studio.library.browsing import Browsing
    from mediastudio.studio.library.conversions import Conversions
    from mediastudio.studio.library.curation import Curation
    from mediastudio.studio.library.exports import Exports
    from mediastudio.studio.library.recipes import Recipes
    from mediastudio.studio.looks.operations import Looks
    from mediastudio.studio.looks.previews import LookPreviews
    from mediastudio.studio.start.examples import Examples
    from mediastudio.studio.start.recent_work import RecentWork
    from mediastudio.studio.transcripts.captions import Captions
    from mediastudio.studio.transcripts.cuts import Cuts
    from mediastudio.studio.transcripts.edit_exports import EditExports
    from mediastudio.studio.transcripts.edit_previews import EditPreviews
    from mediastudio.studio.transcripts.editing import Editing
    from mediastudio.studio.transcripts.operations import Transcripts
    from mediastudio.studio.transcripts.questions import Questions
    from mediastudio.studio.transcripts.text_prices import TextPrices
    from mediastudio.studio.transcripts.transcript_exports import TranscriptExports
    from mediastudio.studio.transcripts.transcription import Transcription
    from mediastudio.studio.transcripts.translations import Translations
    from mediastudio.studio.upkeep.storage import Storage
    from mediastudio.studio.upkeep.verification import LibraryVerification
    from mediastudio.studio.voices.clip_transcription import ClipTranscription
    from mediastudio.studio.voices.operations import Voices
    from mediastudio.studio.voices.own_voices import OwnVoices
    from mediastudio.studio.voices.script_checks import ScriptChecks
    from mediastudio.studio.voices.script_exports import ScriptExports
    from mediastudio.studio.voices.script_playback import ScriptPlayback
    from mediastudio.studio.voices.scripts import Scripts
    from mediastudio.studio.voices.speech_jobs import SpeechJobs
    from mediastudio.studio.voices.voice_design import VoiceDesign
    from mediastudio.studio.workflows.operations import Workflows
    from mediastudio.studio.workflows.sheets import Sheets
    from mediastudio.studio.workflows.sources import SheetSources
    from mediastudio.timeline.segments import SegmentCache


ExtraKinds = Mapping[str, Callable[[Library], TaskKind]]


class Studio(RenamedAttributes):
    """All the operations, in groups such as `jobs` and `assets`.

    They are coroutines, to be run on the loop that opened the studio. A group that the window's first form
    does not need is imported and built when it is first used, which keeps start-up short.
    """

    def __init__(
        self,
        folder: DataFolder,
        settings: Settings,
        database: Database,
        has_window: bool,
        task_kinds: ExtraKinds | None = None,
    ) -> None:
        self.folder = folder
        self._settings = settings
        self._database = database
        self._has_window = has_window
        self.events = events = Events()
        self._notes = notes = Notes(database)
        history = History(database, model_tasks=CATALOG_TASKS)
        self._library = library = Library(database, folder, settings)
        chosen_models = {name: getattr(settings, name) for name in MODEL_SETTINGS}
        self._local = local = LocalBackend(
            scratch=folder.scratch,
            idle_seconds=settings.worker_idle_seconds,
            voice_folders=lambda: notes.get(FOLDERS_NOTE, []),
            chosen_models=chosen_models,
            caption_style=lambda: notes.get(STYLE_NOTE, {}),
            hardware_encoding=settings.hardware_encoding,
        )
        self._hosted = hosted = HostedBackend(settings.service_url, settings.hosted_parallel_jobs)
        self._hosted_text = HostedTextBackend(hosted, Documents(database, "reply"), folder.scratch)
        catalog = Catalog(
            local, hosted, ModelCache(database, hosted.url), lambda: events.send(CatalogChanged())
        )
        self._spending = spending = Spending(database, limits_of(settings))
        self._catalog = catalog
        self._kinds = kinds = TaskKinds(
            self._model_kinds()
            | self._file_kinds()
            | {name: functools.partial(build, library) for name, build in (task_kinds or {}).items()}
        )
        self._engine = engine = Engine(
            database=database,
            library=library,
            catalog=catalog,
            spending=spending,
            scratch=folder.scratch,
            kinds=kinds,
            hosted=hosted,
            on_job=self._announce_job,
            on_status=lambda status: events.send(QueueChanged(status)),
            on_blocked=lambda job: self._unblocker.watch(job),
        )
        self._takes = Takes(engine.records, kinds, Documents(database, "chosen_take"), library.records)
        self._run_records = RunRecords(Documents(database, "run"), engine)
        self._gate = gate = SpendingGate(engine, kinds, self._takes, self._run_records, spending)
        self.account = Account(hosted, engine, events)
        self.models = Models(catalog, self.account, history, notes, events, database)
        self.downloads = ModelDownloads(
            local=local,
            library=library,
            find_voice=lambda name: self.voices.directory.find(name),
            on_change=catalog.refresh_local,
            events=events,
        )
        self.assets = Assets(library, folder.scratch, hosted.url, events)
        self.drive_files = DriveFiles(hosted, self.account, self.assets, library.records, folder.scratch)
        self._palettes = SavedPalettes(database)
        self._quotes = Quotes(
            models=self.models,
            local_models=local.models,
            inputs=Inputs(self.assets, self.drive_files),
            spending=spending,
            cast_voices=lambda model, form, values: self.voices.cast(model, form, values),
            resolve_colours=self._palettes.resolved_in,
        )
        self.jobs = Jobs(engine, kinds, gate, self._quotes, history, self.account, library.records)
        self.runs = Runs(engine, kinds, gate, self._takes, self._run_records, self.account)
        self.drafts = Drafts(notes)
        self.money = Money(spending, engine, folder.config)
        self._endings = AsyncExitStack()

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Studio"]:
        loop = asyncio.get_running_loop()

        def announce_damage(_asset: Asset) -> None:
            loop.call_soon_threadsafe(self.events.send, LibraryChanged())

        async with self._endings:
            self._library.integrity.listeners.append(announce_damage)
            self._endings.callback(self._library.integrity.listeners.remove, announce_damage)
            for end in (self._hosted.close, self._local.close, self._engine.stop):
                self._endings.push_async_callback(end)
            self._engine.start()
            yield self

    def begin_closing(self) -> None:
        """From now on, work whose caller stops waiting is kept for the next start, and not canceled."""
        self._engine.is_closing = True

    def _model_kinds(self) -> dict[str, Callable[[], TaskKind]]:
        """The task kinds that run a model. Each kind's module is imported with its first job."""
        library = self._library

        def generate() -> TaskKind:
            from mediastudio.studio.tasks.generate import GenerateTask

            return GenerateTask(library, self._catalog, self._quotes, self._local, self._hosted)

        def speak() -> TaskKind:
            from mediastudio.studio.tasks.generate import SpeakTask

            return SpeakTask(library, self._catalog, self._quotes, self._local, self._hosted)

        def transcribe() -> TaskKind:
            from mediastudio.studio.tasks.transcribe import TranscribeTask

            return TranscribeTask(library, self.assets, self._local, self._hosted_text, self.transcription)

        def translate() -> TaskKind:
            from mediastudio.studio.tasks.translate import TranslateTask

            return TranslateTask(library, self._local, self.transcription, self.transcripts)

        def ask() -> TaskKind:
            from mediastudio.studio.tasks.ask import AskTask

            return AskTask(library, self.assets, self._local, self._hosted_text, self.questions)

        def fillers() -> TaskKind:
            from mediastudio.studio.tasks.fillers import FillersTask

            return FillersTask(library, self._local, self.transcription)

        def check_takes() -> TaskKind:
            from mediastudio.studio.tasks.check_takes import CheckTakesTask
            from mediastudio.voices.check_records import CheckRecords

            return CheckTakesTask(library, self._local, CheckRecords(self._database))

        return {
            "generate": generate,
            "speak": speak,
            "transcribe": transcribe,
            "translate": translate,
            "ask": ask,
            "fillers": fillers,
            "check-takes": check_takes,
        }

    def _file_kinds(self) -> dict[str, Callable[[], TaskKind]]:
        """The task kinds that make files from other files, for free."""
        library = self._library
        scratch = self.folder.scratch

        def convert() -> TaskKind:
            from mediastudio.studio.tasks.convert import ConvertTask

            return ConvertTask(library)

        def edit() -> TaskKind:
            from mediastudio.studio.tasks.convert import EditTask

            return EditTask(library)

        def export() -> TaskKind:
            from mediastudio.studio.tasks.export import ExportTask

            return ExportTask(library)

        def burn_captions() -> TaskKind:
            from mediastudio.studio.tasks.burn_captions import BurnCaptionsTask

            return BurnCaptionsTask(library, scratch, self.captions, self._segments)

        def mix_script() -> TaskKind:
            from mediastudio.studio.tasks.mix_script import MixScriptTask

            return MixScriptTask(library, scratch)

        def acx_export() -> TaskKind:
            from mediastudio.studio.tasks.acx_export import AcxExportTask

            return AcxExportTask(library, self._segments, scratch)

        def join() -> TaskKind:
            from mediastudio.studio.tasks.join import JoinTask

            return JoinTask(library, scratch, self._segments)

        def film() -> TaskKind:
            from mediastudio.studio.tasks.film import FilmTask

            return FilmTask(library, scratch, self._segments, self.folder.cards, self._film_planners.for_step)

        def render_edit() -> TaskKind:
            from mediastudio.studio.tasks.render_edit import RenderEditTask

            return RenderEditTask(library, scratch, self._segments, self.edit_previews, self.events)

        return {
            "convert": convert,
            "edit": edit,
            "export": export,
            "burn-captions": burn_captions,
            "mix-script": mix_script,
            "acx-export": acx_export,
            "join": join,
            "film": film,
            "render-edit": render_edit,
        }

    def _announce_job(self, job: Job) -> None:
        self.events.send(JobChanged(job))
        # Such a job's assets, like a derivative, do not name it, so nothing else tells the Library of them.
        if job.state is State.SUCCEEDED and job.result and job.assets:
            self.events.send(LibraryChanged())

    @cached_property
    def _unblocker(self) -> "Unblocker":
        from mediastudio.runs.unblocker import Unblocker

        unblocker = Unblocker(self._engine, self._kinds, self._takes, self._run_records)
        self.events.subscribe(
            lambda event: unblocker.on_job_changed(event.job) if isinstance(event, JobChanged) else None
        )
        self._endings.push_async_callback(unblocker.stop)
        return unblocker

    @cached_property
    def _segments(self) -> "SegmentCache":
        from mediastudio.timeline.segments import SegmentCache

        return SegmentCache(self.folder.segments)

    @cached_property
    def _free_work(self) -> "FreeWork":
        from mediastudio.studio.free_work import FreeWork

        return FreeWork(self._engine, self._kinds, self._gate, self.events)

    @cached_property
    def browsing(self) -> "Browsing":
        from mediastudio.studio.library.browsing import Browsing

        return Browsing(self._library, self._database)

    @cached_property
    def curation(self) -> "Curation":
        from mediastudio.studio.library.curation import Curation

        return Curation(self._library, self.events)

    @cached_property
    def conversions(self) -> "Conversions":
        from mediastudio.studio.library.conversions import Conversions

        return Conversions(self._library, self._free_work, self.events)

    @cached_property
    def exports(self) -> "Exports":
        from mediastudio.studio.library.exports import Exports

        return Exports(self._library, self._database, self._free_work, self.folder.scratch, self.events)

    @cached_property
    def storage(self) -> "Storage":
        from mediastudio.studio.upkeep.storage import Storage

        return Storage(self._library, self._database, self.folder, self._engine.records, self.events)

    @cached_property
    def verification(self) -> "LibraryVerification":
        from mediastudio.studio.upkeep.verification import LibraryVerification

        return LibraryVerification(self._library.verifier, self.events)

    @cached_property
    def recipes(self) -> "Recipes":
        from mediastudio.studio.library.recipes import Recipes

        return Recipes(self._library.records, self._database)

    @cached_property
    def organization(self) -> "Organization":
        from mediastudio.studio.hosted.organization import Organization

        return Organization(
            self._engine, self._hosted, self.account, self.assets, self._library.records, self.events
        )

    @cached_property
    def voices(self) -> "Voices":
        from mediastudio.studio.voices.operations import Voices
        from mediastudio.voices.directory import VoiceDirectory
        from mediastudio.voices.samples import VoiceSamples

        samples = VoiceSamples(self.folder.cache, self.folder.scratch, self._hosted.url)
        self._endings.push_async_callback(samples.worker.stop)
        return Voices(
            directory=VoiceDirectory(self._database),
            samples=samples,
            hosted=self._hosted,
            account=self.account,
            assets=self.assets,
            cache=self.folder.cache,
            events=self.events,
        )

    @cached_property
    def own_voices(self) -> "OwnVoices":
        from mediastudio.studio.voices.own_voices import OwnVoices

        return OwnVoices(self.voices.directory, self._library, self.folder.scratch, self.events)

    @cached_property
    def voice_design(self) -> "VoiceDesign":
        from mediastudio.studio.voices.voice_design import VoiceDesign

        return VoiceDesign(self.models, self.jobs, self.runs, self._notes)

    @cached_property
    def speech_jobs(self) -> "SpeechJobs":
        from mediastudio.studio.voices.speech_jobs import SpeechJobs

        return SpeechJobs(
            voices=self.voices,
            models=self.models,
            account=self.account,
            quotes=self._quotes,
            runs=self.runs,
            records=self._engine.records,
            spending=self._spending,
            notes=self._notes,
        )

    @cached_property
    def script_playback(self) -> "ScriptPlayback":
        from mediastudio.studio.voices.script_playback import ScriptPlayback

        return ScriptPlayback(self.speech_jobs, self.voices, self.jobs, self._engine.records, self.events)

    @cached_property
    def scripts(self) -> "Scripts":
        from mediastudio.studio.voices.scripts import Scripts

        return Scripts(self._database, self.assets, self._engine.records)

    @cached_property
    def script_checks(self) -> "ScriptChecks":
        from mediastudio.studio.voices.script_checks import ScriptChecks
        from mediastudio.voices.check_records import CheckRecords

        return ScriptChecks(
            records=CheckRecords(self._database),
            work=self._free_work,
            speech_jobs=self.speech_jobs,
            voices=self.voices,
            jobs=self.jobs,
            transcription=self.transcription,
        )

    @cached_property
    def script_exports(self) -> "ScriptExports":
        from mediastudio.studio.voices.script_exports import ScriptExports

        return ScriptExports(self._free_work, self._library)

    @cached_property
    def transcripts(self) -> "Transcripts":
        from mediastudio.studio.transcripts.operations import Transcripts

        return Transcripts(self._library, self.events)

    @cached_property
    def captions(self) -> "Captions":
        from mediastudio.studio.transcripts.captions import Captions

        return Captions(self._notes, self.events)

    @cached_property
    def looks(self) -> "Looks":
        from mediastudio.studio.looks.operations import Looks

        return Looks(self._database, self._library, self.events)

    @cached_property
    def look_previews(self) -> "LookPreviews":
        from mediastudio.studio.looks.previews import LookPreviews

        return LookPreviews(self._database, self._local.models, self.assets)

    @cached_property
    def _text_prices(self) -> "TextPrices":
        from mediastudio.studio.transcripts.text_prices import TextPrices

        return TextPrices(self._hosted_text, self.account, self._spending)

    @cached_property
    def transcription(self) -> "Transcription":
        from mediastudio.studio.transcripts.transcription import Transcription
        from mediastudio.studio.transcripts.typed_speech import TypedSpeech

        typed_speech = TypedSpeech(self._library, self._engine.records, self._catalog)
        return Transcription(self.assets, self._text_prices, self._local, self._settings, typed_speech)

    @cached_property
    def cuts(self) -> "Cuts":
        from mediastudio.studio.transcripts.cuts import Cuts

        return Cuts(self.assets, self.transcription, self._free_work)

    @cached_property
    def editing(self) -> "Editing":
        from mediastudio.studio.transcripts.editing import Editing

        return Editing(self.transcripts, self.cuts)

    @cached_property
    def edit_previews(self) -> "EditPreviews":
        from mediastudio.studio.transcripts.edit_previews import EditPreviews

        return EditPreviews(self.assets, self.captions, self.folder.cards, self._palettes.resolved)

    @cached_property
    def edit_exports(self) -> "EditExports":
        from mediastudio.studio.transcripts.edit_exports import EditExports

        return EditExports(self._library, self.edit_previews, self._free_work)

    @cached_property
    def translations(self) -> "Translations":
        from mediastudio.studio.transcripts.translations import Translations

        return Translations(self.transcripts, self._free_work)

    @cached_property
    def transcript_exports(self) -> "TranscriptExports":
        from mediastudio.studio.transcripts.transcript_exports import TranscriptExports

        return TranscriptExports(self.edit_exports, self.runs, self._free_work)

    @cached_property
    def questions(self) -> "Questions":
        from mediastudio.studio.transcripts.questions import Questions

        return Questions(self._library.answers, self._text_prices, self.transcription, self.events)

    @cached_property
    def clip_transcription(self) -> "ClipTranscription":
        from mediastudio.studio.voices.clip_transcription import ClipTranscription

        clips = ClipTranscription(self.transcription, self.transcripts, self.folder.scratch)
        self._endings.push_async_callback(clips.worker.stop)
        return clips

    @cached_property
    def preferences(self) -> "Preferences":
        from mediastudio.studio.catalog.preferences import Preferences

        return Preferences(
            config=self.folder.config,
            local=self._local,
            transcription=self.transcription,
            records=self._engine.records,
            forget_voices=self.voices.directory.look_again,
            on_choice=self.downloads.look_again,
            events=self.events,
        )

    @cached_property
    def sheets(self) -> "Sheets":
        from mediastudio.studio.workflows.sheets import Sheets

        return Sheets(self._database, self.events)

    @cached_property
    def sheet_sources(self) -> "SheetSources":
        from mediastudio.studio.workflows.sources import SheetSources

        return SheetSources(
            library=self._library,
            assets=self.assets,
            models=self.models,
            jobs=self._engine.records,
            kinds=self._kinds,
            takes=self._takes,
        )

    @cached_property
    def workflows(self) -> "Workflows":
        from mediastudio.studio.workflows.operations import Workflows

        return Workflows(
            library=self._library,
            database=self._database,
            engine=self._engine,
            kinds=self._kinds,
            gate=self._gate,
            takes=self._takes,
            assets=self.assets,
            account=self.account,
            models=self.models,
            events=self.events,
            unblocked=lambda: self._unblocker.catch_up(),
            downloads=self.downloads,
        )

    @cached_property
    def _film_planners(self) -> "FilmPlanners":
        from mediastudio.studio.films.planners import FilmPlanners

        return FilmPlanners(
            self._database, self._library.records, self._kinds, self._takes, lambda: self.voices
        )

    @cached_property
    def film_store(self) -> "FilmStore":
        from mediastudio.studio.films.store import FilmStore

        return FilmStore(self._library, self._database, self._engine.records, self.events)

    @cached_property
    def films(self) -> "Films":
        from mediastudio.runs.planner import RunPlanner
        from mediastudio.studio.films.operations import Films

        return Films(
            library=self._library,
            planners=self._film_planners,
            run_planner=RunPlanner(self._kinds, self._takes),
            gate=self._gate,
            engine=self._engine,
            models=self.models,
            assets=self.assets,
            account=self.account,
            cards=self.folder.cards,
            events=self.events,
        )

    @cached_property
    def film_sources(self) -> "FilmSources":
        from mediastudio.studio.films.sources import FilmSources

        return FilmSources(self.film_store, self.assets, self.captions, self.voices, self.speech_jobs)

    @cached_property
    def film_exports(self) -> "FilmExports":
        from mediastudio.studio.films.exports import FilmExports

        return FilmExports(self.films, self.folder.cards)

    @cached_property
    def examples(self) -> "Examples":
        from mediastudio.studio.start.examples import Examples

        return Examples(
            library=self._library,
            notes=self._notes,
            assets=self.assets,
            models=self.models,
            drafts=self.drafts,
            film_store=self.film_store,
            film_sources=self.film_sources,
            sheets=self.sheets,
            scripts=self.scripts,
            transcripts=self.transcripts,
            voices=self.voices,
            downloads=self.downloads,
        )

    @cached_property
    def recent_work(self) -> "RecentWork":
        from mediastudio.studio.start.recent_work import RecentWork

        return RecentWork(
            library=self._library,
            database=self._database,
            film_planners=lambda: self._film_planners,
            workflows=lambda: self.workflows,
            speech_jobs=lambda: self.speech_jobs,
        )

    @cached_property
    def picks(self) -> "Picks":
        from mediastudio.studio.agents.picks import Picks

        return Picks(self._database, self._library.records, self.events, self._has_window)

    @cached_property
    def agents(self) -> "Agents":
        from mediastudio.studio.agents.operations import Agents

        agents = Agents(
            folder=self.folder,
            database=self._database,
            settings=self._settings,
            engine=self._engine,
            spending=self._spending,
            picks=self.picks,
            events=self.events,
        )
        self._endings.push_async_callback(agents.log.close)
        return agents

    @cached_property
    def drive(self) -> "AgentDrive":
        from mediastudio.studio.agents.drive import AgentDrive

        return AgentDrive(self._library, self.assets, self.events)

    @cached_property
    def agent_jobs(self) -> "AgentJobs":
        from mediastudio.studio.agents.agent_jobs import AgentJobs

        return AgentJobs(
            engine=self._engine,
            quotes=self._quotes,
            models=self.models,
            account=self.account,
            gate=self._gate,
            agents=self.agents,
            drive=self.drive,
        )

    @cached_property
    def agent_workflows(self) -> "AgentWorkflows":
        from mediastudio.studio.agents.agent_workflows import AgentWorkflows

        return AgentWorkflows(self.workflows, self.agent_jobs, self.drive, self._database)

    @cached_property
    def agent_transcripts(self) -> "AgentTranscripts":
        from mediastudio.studio.agents.agent_transcripts import AgentTranscripts

        return AgentTranscripts(self.transcripts, self.cuts, self.edit_exports, self.drive)

    @cached_property
    def agent_films(self) -> "AgentFilms":
        from mediastudio.studio.agents.agent_films import AgentFilms

        return AgentFilms(self.films, self.film_store, self.jobs, self.agent_workflows.caller_for)

    @cached_property
    def agent_scripts(self) -> "AgentScripts":
        from mediastudio.studio.agents.agent_scripts import AgentScripts

        return AgentScripts(self.speech_jobs, self.script_exports, self._gate, self.agent_jobs)

    @cached_property
    def agent_film_exports(self) -> "AgentFilmExports":
        from mediastudio.studio.agents.agent_film_exports import AgentFilmExports

        caller_for = self.agent_workflows.caller_for
        return AgentFilmExports(self.film_exports, self.assets, self.folder.scratch, caller_for)

    @cached_property
    def agent_library(self) -> "AgentLibrary":
        from mediastudio.studio.agents.agent_library import AgentLibrary

        return AgentLibrary(self.drive, self.curation, self._free_work, self.agent_jobs)

    @cached_property
    def saved_work(self) -> "SavedWork":
        from mediastudio.studio.agents.saved_work import SavedWork

        return SavedWork(self._database, self.film_store, self.sheets, self.sheet_sources, self.scripts)


@asynccontextmanager
async def open_studio(
    folder: DataFolder,
    *,
    has_window: bool = False,
    patience: float = PATIENCE,
    task_kinds: ExtraKinds | None = None,
) -> AsyncIterator[Studio]:
    """Owns `folder` for the duration. Jobs left by an earlier process wait for `jobs.carry_on`.

    `task_kinds` adds kinds of work by name. Each is built from the library when it is first needed.
    """
    settings = load_settings(folder.config)
    with owned(folder, patience):
        async with (
            open_database(folder) as database,
            Studio(folder, settings, database, has_window, task_kinds).running() as studio,
        ):
            yield studio

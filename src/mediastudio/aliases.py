"""The names of earlier releases, which keep working. The rest of the source uses only today's names.

Module paths are given below `mediastudio`. An old module is imported only when a program asks for it,
so these tables cost nothing at start-up.
"""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from operator import attrgetter
from types import ModuleType

MOVED_MODULES = {
    "backends.hosted.reader": "backends.hosted.text_backend",
    "backends.hosted.words": "backends.hosted.text_replies",
    "backends.local.script": "backends.local.speech.sentences",
    "backends.readings": "backends.text_models",
    "backends.writing": "backends.writing_systems",
    "catalog.shelf": "catalog.overview",
    "library.finder": "library.asset_search",
    "library.marks": "library.labels",
    "library.paths": "library.drive_paths",
    "library.recovered": "library.unconfirmed",
    "library.released": "library.released_content",
    "library.said": "library.speech_search",
    "library.shelf": "library.asset_writer",
    "library.sources": "library.import_sources",
    "library.unfinished": "library.part_folders",
    "library.words": "library.search_terms",
    "media.endings": "media.truncation",
    "media.wholeness": "media.integrity",
    "sharing": "ipc",
    "sharing.claim": "ipc.claim",
    "sharing.comparing": "ipc.caller_settings",
    "sharing.guest": "ipc.guest",
    "sharing.host": "ipc.host",
    "sharing.seat": "ipc.client",
    "sharing.terms": "ipc.caller_settings",
    "sharing.wire": "ipc.channel",
    "studio.account": "studio.hosted.account",
    "studio.agent_jobs": "studio.agents.agent_jobs",
    "studio.agents": "studio.agents.operations",
    "studio.allowance": "runs.allowance",
    "studio.assets": "studio.library.assets",
    "studio.browsing": "studio.library.browsing",
    "studio.conversions": "studio.library.conversions",
    "studio.curation": "studio.library.curation",
    "studio.designing": "studio.voices.voice_design",
    "studio.doctor": "studio.upkeep.doctor",
    "studio.drafts": "studio.catalog.drafts",
    "studio.drive": "studio.agents.drive",
    "studio.exports": "studio.library.exports",
    "studio.hearing": "studio.voices.clip_transcription",
    "studio.inputs": "studio.jobs.inputs",
    "studio.jobs": "studio.jobs.operations",
    "studio.languages": "studio.transcripts.languages",
    "studio.listening": "studio.voices.script_playback",
    "studio.models": "studio.catalog.models",
    "studio.money": "studio.jobs.money",
    "studio.organization": "studio.hosted.organization",
    "studio.own_voices": "studio.voices.own_voices",
    "studio.ownership": "studio.upkeep.ownership",
    "studio.picks": "studio.agents.picks",
    "studio.preferences": "studio.catalog.preferences",
    "studio.questions": "studio.transcripts.questions",
    "studio.quotes": "studio.jobs.quotes",
    "studio.reading_prices": "studio.transcripts.text_prices",
    "studio.reading_results": "studio.jobs.text_results",
    "studio.recipes": "studio.library.recipes",
    "studio.results": "studio.jobs.results",
    "studio.script_exports": "studio.voices.script_exports",
    "studio.scripts": "studio.voices.scripts",
    "studio.speaking": "studio.voices.speech_jobs",
    "studio.transcribing": "studio.transcripts.transcription",
    "studio.transcript_exports": "studio.transcripts.transcript_exports",
    "studio.transcripts": "studio.transcripts.operations",
    "studio.voice_results": "studio.voices.voice_results",
    "studio.voices": "studio.voices.operations",
    "studio.working": "studio.batch",
    "transcripts.joining": "transcripts.alignment",
    "transcripts.matching": "transcripts.subsequence",
    "voices.best_part": "voices.clips",
    "voices.cue": "voices.sound_cue",
    "voices.finish": "voices.export_options",
    "voices.own": "voices.own_voices",
}

RENAMED_NAMES = {
    "backends.readings:is_reading": "backends.text_models:is_text_model",
    "catalog.shelf:Shelf": "catalog.overview:ModelOverview",
    "library.texts:Page": "library.texts:TextPage",
    "library.transcripts:Listed": "library.transcripts:TranscriptSummary",
    "library.transcripts:Opened": "library.transcripts:OpenedTranscript",
    "library.transcripts:Removed": "library.transcripts:RemovedTranscript",
    "library.trash:Removed": "library.trash:RemovedAssets",
    "sharing.guest:ask": "ipc.guest:call_owner",
    "sharing.host:stay_for_replies": "ipc.owner:stay_for_replies",
    "sharing.seat:Seat": "ipc.client:StudioClient",
    "sharing.terms:Terms": "ipc.caller_settings:CallerSettings",
    "sharing.wire:Call": "ipc.calls:OperationCall",
    "sharing.wire:Card": "ipc.owner:OwnerAddress",
    "sharing.wire:Line": "ipc.channel:Channel",
    "sharing.wire:Role": "ipc.owner:Role",
    "sharing.wire:Unanswered": "ipc.calls:Unanswered",
    "studio.agent_jobs:Requested": "studio.agents.agent_jobs:RequestedJob",
    "studio.agents:Standing": "studio.agents.operations:AgentStatus",
    "studio.designing:Designing": "studio.voices.voice_design:VoiceDesign",
    "studio.drive:Drive": "studio.agents.drive:AgentDrive",
    "studio.drive:Folder": "studio.agents.drive:DriveFolder",
    "studio.hearing:Hearing": "studio.voices.clip_transcription:ClipTranscription",
    "studio.listening:Listening": "studio.voices.script_playback:ScriptPlayback",
    "studio.listening:Step": "studio.voices.script_playback:PlaybackLine",
    "studio.questions:Window": "studio.transcripts.questions:VideoRange",
    "studio.quotes:Quote": "jobs.quote:Quote",
    "studio.reading_prices:Pricing": "studio.transcripts.text_prices:TextPrices",
    "studio.recipes:Reuse": "studio.library.recipes:FormValues",
    "studio.script_exports:Exported": "studio.voices.script_exports:ExportedScript",
    "studio.speaking:Speaking": "studio.voices.speech_jobs:SpeechJobs",
    "studio.transcribing:Transcribing": "studio.transcripts.transcription:Transcription",
    "studio.transcribing:Wishes": "studio.transcripts.transcription:TranscribeOptions",
    "voices.clips:Finding": "voices.clips:ClipProblem",
    "voices.cue:Cue": "voices.sound_cue:SoundCue",
    "voices.finish:Finish": "voices.export_options:ExportOptions",
    "voices.plan:Bill": "voices.plan:SpeechPrice",
    "voices.plan:Request": "voices.plan:SpeechRequest",
    "voices.plan:Saying": "voices.plan:PlannedLine",
}

# For each class, its old attributes and today's.
RENAMED_ATTRIBUTES = {
    "Studio": {
        "designing": "voice_design",
        "hearing": "clip_transcription",
        "listening": "script_playback",
        "speaking": "speech_jobs",
        "transcribing": "transcription",
    },
    "Models": {"shelf": "overview"},
    "Job": {"is_reading": "traits.has_text"},
}

_PREFIX = "mediastudio."
_MODULES_WITH_OLD_NAMES = {*MOVED_MODULES, *(name.partition(":")[0] for name in RENAMED_NAMES)}


class RenamedAttributes:
    """A base class that answers for the attributes listed in `RENAMED_ATTRIBUTES`."""

    def __init_subclass__(cls) -> None:
        for old_name, new_name in RENAMED_ATTRIBUTES.get(cls.__name__, {}).items():
            setattr(cls, old_name, property(attrgetter(new_name)))


class _ModuleWithOldNames(ModuleType):
    def __getattr__(self, name: str) -> object:
        path = self.__name__.removeprefix(_PREFIX)
        if target := RENAMED_NAMES.get(f"{path}:{name}"):
            new_path, _, new_name = target.partition(":")
            return getattr(importlib.import_module(_PREFIX + new_path), new_name)
        # Python asks a package for a submodule before importing it, and that must not load the old module.
        is_submodule = PathFinder.find_spec(name, self.__dict__.get("__path__", []))
        if path in MOVED_MODULES and not name.startswith("__") and not is_submodule:
            return getattr(importlib.import_module(_PREFIX + MOVED_MODULES[path]), name)
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")


class _OldPathFinder:
    """Finds the modules that have moved, and gives those that remain their old names."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(_PREFIX) or name.removeprefix(_PREFIX) not in _MODULES_WITH_OLD_NAMES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            return ModuleSpec(name, loader=self, is_package=True)  # type: ignore[arg-type]
        spec.loader.create_module = self.create_module  # type: ignore[method-assign]
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _ModuleWithOldNames(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """A module that has moved holds nothing of its own."""


def install() -> None:
    sys.meta_path.insert(0, _OldPathFinder())

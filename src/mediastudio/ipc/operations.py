"""The operations that one process may call in another. Nothing else can be called.

To offer one, add its line here. Its arguments and its result cross as JSON by their annotations, and
`tests/ipc/test_operations.py` fails if one of them cannot. Raise `PROTOCOL` when an operation is removed, or
when the types of one change.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

PROTOCOL = 3


@dataclass(frozen=True)
class Declaration:
    # Stopping it half-way and calling it again does no harm. So a hand-over of the data folder does not
    # wait for it, and it is sent to the next owner if this one dies.
    is_repeatable: bool = False
    sends_events: bool = False  # The caller hears of the queue, and of the job that it names, meanwhile.
    keywords: Mapping[str, Any] = field(default_factory=dict)  # The names and types that `**` stands for.
    # Where to find the types that its own module imports only under TYPE_CHECKING.
    type_modules: tuple[str, ...] = ()


ONCE = Declaration()
REPEATABLE = Declaration(is_repeatable=True)

# The class of each group. A command imports only those that it calls.
GROUPS = {
    "account": "mediastudio.studio.hosted.account:Account",
    "agents": "mediastudio.studio.agents.operations:Agents",
    "assets": "mediastudio.studio.library.assets:Assets",
    "browsing": "mediastudio.studio.library.browsing:Browsing",
    "captions": "mediastudio.studio.transcripts.captions:Captions",
    "clip_transcription": "mediastudio.studio.voices.clip_transcription:ClipTranscription",
    "conversions": "mediastudio.studio.library.conversions:Conversions",
    "curation": "mediastudio.studio.library.curation:Curation",
    "drive_files": "mediastudio.studio.hosted.drive_files:DriveFiles",
    "exports": "mediastudio.studio.library.exports:Exports",
    "jobs": "mediastudio.studio.jobs.operations:Jobs",
    "models": "mediastudio.studio.catalog.models:Models",
    "money": "mediastudio.studio.jobs.money:Money",
    "organization": "mediastudio.studio.hosted.organization:Organization",
    "own_voices": "mediastudio.studio.voices.own_voices:OwnVoices",
    "owner": "mediastudio.ipc.owner:OwnerOperations",
    "questions": "mediastudio.studio.transcripts.questions:Questions",
    "recipes": "mediastudio.studio.library.recipes:Recipes",
    "runs": "mediastudio.studio.jobs.runs:Runs",
    "script_exports": "mediastudio.studio.voices.script_exports:ScriptExports",
    "scripts": "mediastudio.studio.voices.scripts:Scripts",
    "speech_jobs": "mediastudio.studio.voices.speech_jobs:SpeechJobs",
    "sheets": "mediastudio.studio.workflows.sheets:Sheets",
    "transcript_exports": "mediastudio.studio.transcripts.transcript_exports:TranscriptExports",
    "transcription": "mediastudio.studio.transcripts.transcription:Transcription",
    "transcripts": "mediastudio.studio.transcripts.operations:Transcripts",
    "verification": "mediastudio.studio.upkeep.verification:LibraryVerification",
    "voices": "mediastudio.studio.voices.operations:Voices",
    "workflows": "mediastudio.studio.workflows.operations:Workflows",
}

OPERATIONS = {
    "account.load_key": REPEATABLE,
    "agents.add": ONCE,
    "agents.calls": REPEATABLE,
    "agents.change": Declaration(keywords={"allowance": Decimal | None, "sees_others": bool}),
    "agents.config": REPEATABLE,
    "agents.revoke": ONCE,
    "agents.serving_url": REPEATABLE,
    "agents.standings": REPEATABLE,
    "assets.get": REPEATABLE,
    "assets.import_file": ONCE,
    "assets.import_paths": REPEATABLE,
    "assets.import_url": REPEATABLE,
    "assets.path": REPEATABLE,
    "assets.text_page": REPEATABLE,
    "browsing.find": REPEATABLE,
    "browsing.matches": REPEATABLE,
    "captions.save_style": REPEATABLE,
    "captions.style": REPEATABLE,
    "clip_transcription.words_between": REPEATABLE,
    "conversions.convert": REPEATABLE,
    "conversions.plugin_failures": REPEATABLE,
    "curation.collect_garbage": ONCE,
    "curation.label": ONCE,
    "curation.spelling": REPEATABLE,
    "drive_files.import_file": ONCE,
    "exports.back_up": Declaration(is_repeatable=True, type_modules=("mediastudio.library.backup",)),
    "exports.caution_on": REPEATABLE,
    "exports.restore": Declaration(is_repeatable=True, type_modules=("mediastudio.library.restore",)),
    "exports.save": REPEATABLE,
    "exports.save_all": ONCE,
    "exports.save_into": ONCE,
    "jobs.cancel": ONCE,
    "jobs.cancel_all": ONCE,
    "jobs.carry_on": REPEATABLE,
    "jobs.get": REPEATABLE,
    "jobs.listing": REPEATABLE,
    "jobs.obstacle": REPEATABLE,
    "jobs.parts_of": REPEATABLE,
    "jobs.prompts_in": REPEATABLE,
    "jobs.quote": ONCE,
    "jobs.quote_group": ONCE,
    "jobs.retry": ONCE,
    "jobs.retry_all": ONCE,
    "jobs.set_paused": REPEATABLE,
    "jobs.status": REPEATABLE,
    "jobs.submit": ONCE,
    "jobs.submit_batch": ONCE,
    "jobs.submit_group": ONCE,
    "jobs.wait": Declaration(is_repeatable=True, sends_events=True),
    "models.ask_service": REPEATABLE,
    "models.get": REPEATABLE,
    "models.overview": REPEATABLE,
    "models.refresh": REPEATABLE,
    "money.export": ONCE,
    "money.rows": REPEATABLE,
    "organization.adopt": ONCE,
    "organization.candidates": REPEATABLE,
    "organization.collect": ONCE,
    "organization.confirm": ONCE,
    "organization.jobs": REPEATABLE,
    "organization.not_mine": ONCE,
    "own_voices.add_blend": ONCE,
    "own_voices.add_recorded": ONCE,
    "own_voices.best_part": REPEATABLE,
    "own_voices.delete": ONCE,
    "own_voices.examine": REPEATABLE,
    "owner.leave": REPEATABLE,
    "owner.raise_window": REPEATABLE,
    "owner.role": REPEATABLE,
    "questions.get": REPEATABLE,
    "questions.quote": REPEATABLE,
    "recipes.of_asset": REPEATABLE,
    "runs.cancel": ONCE,
    "runs.choose_take": REPEATABLE,
    "runs.get": REPEATABLE,
    "runs.plan": ONCE,
    "runs.price": REPEATABLE,
    "runs.start": ONCE,
    "runs.wait": REPEATABLE,
    "script_exports.save": ONCE,
    "scripts.read": REPEATABLE,
    "sheets.delete": ONCE,
    "sheets.get": REPEATABLE,
    "sheets.listing": REPEATABLE,
    "sheets.put_by_name": REPEATABLE,
    "sheets.read_file": REPEATABLE,
    "speech_jobs.plan_script": REPEATABLE,
    "speech_jobs.speak": ONCE,
    "transcript_exports.free_path": REPEATABLE,
    "transcript_exports.save": REPEATABLE,
    "transcription.quote": REPEATABLE,
    "transcripts.import_subtitles": ONCE,
    "transcripts.listing": REPEATABLE,
    "transcripts.of_asset": REPEATABLE,
    "transcripts.open": REPEATABLE,
    "verification.recover_unlisted": ONCE,
    "verification.verify": ONCE,
    "voices.add_folder": ONCE,
    "voices.find": REPEATABLE,
    "voices.folders": REPEATABLE,
    "voices.forget_folder": ONCE,
    "voices.look_up": REPEATABLE,
    "voices.model_for": REPEATABLE,
    "voices.remove_download": ONCE,
    "voices.search": REPEATABLE,
    "voices.take_as_hosted": ONCE,
    "workflows.export": REPEATABLE,
    "workflows.preview": REPEATABLE,
    "workflows.refresh": REPEATABLE,
    "workflows.start": ONCE,
    "workflows.wait": Declaration(is_repeatable=True, sends_events=True),
}

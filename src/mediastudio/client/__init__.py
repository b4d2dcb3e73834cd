"""The Python client. The names here are public, and `docs/python.md` shows them in use.

Each feature is one module, with a subclass of `Feature` that `Client` names. A feature holds no rules: it
calls declared operations, or the functions of `studio/requests` that the commands call too.
"""

from mediastudio.backends.models import Model, Price, Voice
from mediastudio.client.agents import Agent
from mediastudio.client.assets import Asset
from mediastudio.client.client import Client, connect
from mediastudio.client.connection import Confirm, StudioWarning
from mediastudio.client.edits import Clip, Cut, Edit, Proposal
from mediastudio.client.films import FilmEstimate, RenderedFilm
from mediastudio.client.jobs import Job, JobError, OrganizationJob
from mediastudio.client.library import Backup, Cropped, Imported, Restoration, Verification
from mediastudio.client.models import PricedModel
from mediastudio.client.scripts import ExportReport, Recording, SpokenLine
from mediastudio.client.spending import Estimate, Spend
from mediastudio.client.transcripts import Transcript
from mediastudio.client.workflows import Cell, Take, WorkflowError, WorkflowEstimate, WorkflowRun
from mediastudio.errors import InvalidInput, StudioError
from mediastudio.films.report import ShotReport
from mediastudio.runs.run import ConfirmationRequired
from mediastudio.transcripts.answer import Answer
from mediastudio.transcripts.transcript import Word

__all__ = [
    "Agent",
    "Answer",
    "Asset",
    "Backup",
    "Cell",
    "Client",
    "Clip",
    "Confirm",
    "ConfirmationRequired",
    "Cropped",
    "Cut",
    "Edit",
    "Estimate",
    "ExportReport",
    "FilmEstimate",
    "Imported",
    "InvalidInput",
    "Job",
    "JobError",
    "Model",
    "OrganizationJob",
    "Price",
    "PricedModel",
    "Proposal",
    "Recording",
    "RenderedFilm",
    "Restoration",
    "ShotReport",
    "Spend",
    "SpokenLine",
    "StudioError",
    "StudioWarning",
    "Take",
    "Transcript",
    "Verification",
    "Voice",
    "Word",
    "WorkflowError",
    "WorkflowEstimate",
    "WorkflowRun",
    "connect",
]

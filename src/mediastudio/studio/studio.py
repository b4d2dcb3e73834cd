"""The one place where the parts are built and joined."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from mediastudio.agents.pick_records import PickRecords
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.local.backend import LocalBackend
from mediastudio.catalog.cache import ModelCache
from mediastudio.catalog.catalog import Catalog
from mediastudio.folders import DataFolder
from mediastudio.jobs.engine import Engine
from mediastudio.jobs.history import History
from mediastudio.jobs.spend import Spending
from mediastudio.library.library import Library
from mediastudio.settings import load_settings
from mediastudio.store.database import Database
from mediastudio.store.notes import Notes
from mediastudio.studio.account import Account
from mediastudio.studio.agent_jobs import AgentJobs
from mediastudio.studio.agents import Agents
from mediastudio.studio.assets import Assets
from mediastudio.studio.browsing import Browsing
from mediastudio.studio.conversions import Conversions
from mediastudio.studio.curation import Curation
from mediastudio.studio.drafts import Drafts
from mediastudio.studio.drive import Drive
from mediastudio.studio.events import CatalogChanged, Events, JobChanged, QueueChanged
from mediastudio.studio.exports import Exports
from mediastudio.studio.inputs import Inputs
from mediastudio.studio.jobs import Jobs
from mediastudio.studio.models import Models
from mediastudio.studio.money import Money, limits_of
from mediastudio.studio.organization import Organization
from mediastudio.studio.ownership import PATIENCE, owned
from mediastudio.studio.picks import Picks
from mediastudio.studio.quotes import Quotes
from mediastudio.studio.recipes import Recipes
from mediastudio.studio.voices import Voices


@dataclass(frozen=True)
class Studio:
    """Its operations are coroutines, to be run on the loop that opened it."""

    folder: DataFolder
    events: Events
    account: Account
    models: Models
    jobs: Jobs
    assets: Assets
    browsing: Browsing
    curation: Curation
    conversions: Conversions
    exports: Exports
    recipes: Recipes
    drafts: Drafts
    organization: Organization
    money: Money
    voices: Voices
    agents: Agents
    agent_jobs: AgentJobs
    drive: Drive
    picks: Picks


@asynccontextmanager
async def open_studio(
    folder: DataFolder, *, has_window: bool = False, patience: float = PATIENCE
) -> AsyncIterator[Studio]:
    """Owns `folder` for the duration. Jobs left by an earlier process wait for `jobs.carry_on`."""
    settings = load_settings(folder.config)
    async with AsyncExitStack() as stack:
        stack.enter_context(owned(folder, patience))
        database = Database.open(folder.database)
        stack.callback(database.close)

        events, notes, history = Events(), Notes(database), History(database)
        library = Library(database, folder, settings)
        local = LocalBackend(folder.scratch, settings.worker_idle_seconds)
        hosted = HostedBackend(settings.service_url, settings.hosted_parallel_jobs)
        catalog = Catalog(
            local, hosted, ModelCache(database, hosted.url), lambda: events.send(CatalogChanged())
        )
        spending = Spending(database, limits_of(settings))
        engine = Engine(
            database,
            library,
            catalog,
            spending,
            folder.scratch,
            local,
            hosted,
            on_job=lambda job: events.send(JobChanged(job)),
            on_status=lambda status: events.send(QueueChanged(status)),
        )
        account = Account(hosted, engine, events)
        models = Models(catalog, account, history, notes, events)
        assets = Assets(library, folder.scratch, hosted.url, events)
        quotes, drive = Quotes(models, Inputs(assets), spending), Drive(library, assets, events)
        jobs = Jobs(engine, quotes, history, spending, account)
        picks = Picks(PickRecords(database), library.records, events, has_window)
        agents = Agents(folder, database, settings, engine, spending, picks, events)
        organization = Organization(engine, hosted, account, assets, library.records, events)
        money = Money(spending, engine, folder.config)

        stack.push_async_callback(agents.log.close)
        stack.push_async_callback(hosted.close)
        stack.push_async_callback(local.close)
        stack.push_async_callback(engine.stop)
        engine.start()
        yield Studio(
            folder,
            events,
            account,
            models,
            jobs,
            assets,
            Browsing(library, database),
            Curation(library, events),
            Conversions(library, events),
            Exports(library, database, folder.scratch, events),
            Recipes(library.records, database),
            Drafts(notes),
            organization,
            money,
            Voices(hosted, account),
            agents,
            AgentJobs(engine, quotes, models, account, spending, agents, drive),
            drive,
            picks,
        )

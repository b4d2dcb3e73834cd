"""Operations by which an agent labels assets and makes quick edits of them."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mediastudio.agents.roster import Agent
from mediastudio.errors import StudioError
from mediastudio.jobs.job import Job
from mediastudio.jobs.quote import Quote, ReusePolicy
from mediastudio.library.asset import Asset
from mediastudio.library.framing import Framing, NotFramed
from mediastudio.library.labels import LabelKind
from mediastudio.studio.agents.agent_jobs import AgentJobs
from mediastudio.studio.agents.drive import AgentDrive
from mediastudio.studio.free_work import FreeWork
from mediastudio.studio.library.curation import Curation
from mediastudio.studio.tasks.text_task import read_options

Label = tuple[LabelKind, str]


@dataclass(frozen=True)
class LabelChanges:
    added: Sequence[Label] = ()
    removed: Sequence[Label] = ()
    keep: bool = False
    filename: str = ""


class StartedEdit(NamedTuple):
    source: Asset
    job: Job | None  # None if it has the wanted shape and size already.


class AgentLibrary:
    def __init__(self, drive: AgentDrive, curation: Curation, work: FreeWork, agent_jobs: AgentJobs) -> None:
        self._drive = drive
        self._curation = curation
        self._work = work
        self._agent_jobs = agent_jobs

    async def label(self, agent: Agent, names: Sequence[str], changes: LabelChanges) -> list[Asset]:
        """Everything is checked before anything is changed. What gets a label is kept."""
        assets = await self._found(agent, names)
        ids = [asset.id for asset in assets]
        for kind, name in (*changes.added, *changes.removed):
            await self._curation.spelling(kind, name)  # It refuses a name that is empty or too long.
        if changes.filename:
            _check_may_rename(agent, assets)
            await self._curation.rename(ids[0], changes.filename)
        for kind, name in changes.removed:
            await self._curation.unlabel(ids, kind, name)
        for kind, name in changes.added:
            await self._curation.label(ids, kind, name)
        if changes.keep:
            await self._curation.keep(ids)
        return await self._found(agent, ids)

    async def edit(
        self, agent: Agent, names: Sequence[str], edit: str, options: Mapping[str, Any]
    ) -> list[StartedEdit]:
        """Queues a quick edit of each asset, or raises and queues none. `fit` takes a `Framing`'s fields."""
        assets = await self._found(agent, names)
        framing = _framing_of(options) if edit == "fit" else None
        quotes = {}
        for asset in assets:
            values = {"asset": asset.id, "edit": edit, "options": dict(options)}
            try:
                values |= {"edit": "crop", "options": framing.options_for(asset)} if framing else {}
            except NotFramed as error:
                if error.code != "nothing_to_do":
                    raise
                continue
            quotes[asset.id] = await self._quote("edit", values)
        jobs = dict(zip(quotes, self._agent_jobs.start_all(agent, [*quotes.values()]), strict=True))
        return [StartedEdit(asset, jobs.get(asset.id)) for asset in assets]

    async def join(self, agent: Agent, names: Sequence[str], options: Mapping[str, Any]) -> Job:
        _check_options(options, known=["format"])
        ids = [(await self._drive.find(agent, name)).id for name in names]
        [job] = self._agent_jobs.start_all(agent, [await self._quote("join", {"assets": ids, **options})])
        return job

    async def _quote(self, task: str, values: dict[str, Any]) -> Quote:
        """A call that is sent again finds what the first one made."""
        return dataclasses.replace(await self._work.quote(task, values), reuse=ReusePolicy.ANY)

    async def _found(self, agent: Agent, names: Sequence[str]) -> list[Asset]:
        found = [await self._drive.find(agent, name) for name in names]
        return list({asset.id: asset for asset in found}.values())


def _check_may_rename(agent: Agent, assets: Sequence[Asset]) -> None:
    if len(assets) > 1:
        raise StudioError("invalid_input", "A filename is for one asset, and this call names several.")
    if assets[0].owner != agent.name:
        raise StudioError("access_denied", "An agent can rename only what it has made or added.")


def _framing_of(options: Mapping[str, Any]) -> Framing:
    _check_options(options, known=[field.name for field in dataclasses.fields(Framing)])
    framing = read_options(Framing, options)
    framing.check()
    return framing


def _check_options(options: Mapping[str, Any], known: Sequence[str]) -> None:
    if unknown := [name for name in options if name not in known]:
        message = f"There is no option {unknown[0][:80]} for this edit. There are: {', '.join(known)}."
        raise StudioError("invalid_input", message)

"""Operations on films for an agent, within its allowance and its part of the library."""

from collections.abc import Callable

from mediastudio.agents.roster import Agent
from mediastudio.films.film import Film, FilmScope
from mediastudio.films.report import FilmReport, speak_before_paying
from mediastudio.jobs.job import Job
from mediastudio.runs.run import FULL_CONSENT
from mediastudio.studio.films.operations import Films
from mediastudio.studio.films.store import FilmStore
from mediastudio.studio.jobs.operations import Jobs
from mediastudio.studio.workflows.operations import WorkflowCaller


class AgentFilms:
    def __init__(
        self, films: Films, store: FilmStore, jobs: Jobs, caller_for: Callable[[Agent], WorkflowCaller]
    ) -> None:
        self._films = films
        self._store = store
        self._jobs = jobs
        self._caller_for = caller_for

    async def preview(self, agent: Agent, film: Film, scope: FilmScope) -> FilmReport:
        if not scope.is_draft:
            await self._films.look_up_rates(film)
        return await self._films.preview_as(self._caller_for(agent), film, scope)

    async def start(self, agent: Agent, film: Film, scope: FilmScope) -> FilmReport:
        """A film that is not stored yet is stored first. Past the allowance, it all waits or is refused."""
        caller = self._caller_for(agent)
        plan = await self.preview(agent, film, scope)
        if not film.id:
            film = await self._films.with_files_in_library_as(caller, film)
            film = await self._store.put_by_name(film, agent.name)
        await speak_before_paying(plan, lambda: self._films.speak_as(caller, film), self._wait)
        # The allowance is the person's consent, and what passes it is put to them in the queue.
        return await self._films.start_as(caller, film, scope, "mp4", FULL_CONSENT)

    async def _wait(self, jobs: list[Job]) -> None:
        for job in jobs:
            await self._jobs.wait(job.id)

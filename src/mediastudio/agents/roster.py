"""Who may call the endpoint. Tokens stay out of the database, and so out of backups."""

import functools
import hashlib
import json
import secrets
import unicodedata
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from mediastudio.errors import StudioError
from mediastudio.folders import write_secret
from mediastudio.library.asset import PERSON

DEFAULT = "default"
LONGEST_NAME = 40
LARGEST_ALLOWANCE = 10**9


class Agent(NamedTuple):
    name: str
    token: str
    allowance: Decimal | None = None  # Credits a day. None follows the setting.
    sees_others: bool = False  # Other agents' temporary files.

    @property
    def limited_to(self) -> str | None:
        """Its name if it sees only its own temporary files, and None if it sees every agent's."""
        return None if self.sees_others else self.name


class Roster:
    """Also remembers the port, which belongs with the tokens in an agent's configuration."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def port(self) -> int | None:
        return self._saved.port

    @property
    def agents(self) -> list[Agent]:
        return list(self._saved.by_digest.values())

    def with_token(self, token: str) -> Agent | None:
        return self._saved.by_digest.get(_digest(token))

    def named(self, name: str) -> Agent:
        if agent := self._find(name):
            return agent
        known = ", ".join(agent.name for agent in self.agents)
        raise StudioError("agent_not_found", f"There is no agent {name}. There are: {known}.")

    def add(self, name: str, allowance: Decimal | None) -> Agent:
        name = _tidy(name)
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise StudioError("invalid_input", f"An agent needs a name of 1 to {LONGEST_NAME} characters.")
        if self._find(name) or name.casefold() in (PERSON, "you"):
            raise StudioError("name_taken", f"The name {name} is taken. Choose another.")
        agent = _checked(Agent(name=name, token=_new_token(), allowance=allowance))
        self._save([*self.agents, agent], self.port)
        return agent

    def change(self, name: str, **changes: Any) -> Agent:
        agent = _checked(self.named(name)._replace(**changes))
        self._save([agent if other.name == agent.name else other for other in self.agents], self.port)
        return agent

    def revoke(self, agent: Agent) -> None:
        """`default` always exists, so it gets a new token."""
        if agent.name == DEFAULT:
            self.change(DEFAULT, token=_new_token())
        else:
            self._save([other for other in self.agents if other.name != agent.name], self.port)

    def keep_port(self, port: int) -> None:
        if port != self.port:
            self._save(self.agents, port)

    def _find(self, name: str) -> Agent | None:
        return next((agent for agent in self.agents if agent.name.casefold() == _tidy(name).casefold()), None)

    @functools.cached_property
    def _saved(self) -> "_Saved":
        if not self._path.exists():
            return self._save([Agent(DEFAULT, _new_token())], None)
        try:
            saved = json.loads(self._path.read_text(encoding="utf-8-sig"), parse_float=Decimal)
            return _Saved.of([_checked(_read_agent(row)) for row in saved["agents"]], saved["port"])
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            message = f"{self._path} is damaged. Delete it, and add your agents again."
            raise StudioError("bad_setting", message) from error

    def _save(self, agents: list[Agent], port: int | None) -> "_Saved":
        rows = [agent._asdict() for agent in agents]
        write_secret(self._path, json.dumps({"port": port, "agents": rows}, indent=2, default=str))
        self._saved = _Saved.of(agents, port)
        return self._saved


class _Saved(NamedTuple):
    by_digest: dict[bytes, Agent]  # So that a look-up's time says nothing about any token.
    port: int | None

    @classmethod
    def of(cls, agents: list[Agent], port: int | None) -> "_Saved":
        return cls({_digest(agent.token): agent for agent in agents}, port)


def _read_agent(row: dict[str, Any]) -> Agent:
    allowance = None if row["allowance"] is None else Decimal(row["allowance"])
    return Agent(name=row["name"], token=row["token"], allowance=allowance, sees_others=row["sees_others"])


def _checked(agent: Agent) -> Agent:
    amount = agent.allowance
    if amount is not None and not (amount.is_finite() and 0 <= amount <= LARGEST_ALLOWANCE):
        raise StudioError("invalid_input", f"An allowance is from 0 to {LARGEST_ALLOWANCE:,} credits a day.")
    return agent


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _new_token() -> str:
    return f"sk-ms-{secrets.token_hex(24)}"


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()

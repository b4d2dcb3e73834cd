"""The agents that may call the MCP endpoint."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypedDict, Unpack

from mediastudio.agents.configs import CLIENTS
from mediastudio.client.arguments import as_credits, check_choice
from mediastudio.client.connection import Feature


@dataclass(frozen=True)
class Agent:
    name: str
    token: str = field(repr=False)
    allowance: Decimal  # The credits that it may spend in a day without asking.
    used_today: Decimal
    sees_others: bool  # Whether it sees other agents' temporary files.


class AgentChanges(TypedDict, total=False):
    allowance: Decimal | int | None  # None follows the setting.
    sees_others: bool


class Agents(Feature):
    def all(self) -> list[Agent]:
        return [
            Agent(
                name=status.agent.name,
                token=status.agent.token,
                allowance=status.allowance,
                used_today=status.used,
                sees_others=status.agent.sees_others,
            )
            for status in self._connection.run(self._studio.agents.standings())
        ]

    def add(self, name: str, allowance: Decimal | int | None = None) -> Agent:
        """With no `allowance`, it follows the setting."""
        credits = as_credits(allowance)
        return self._named(self._connection.run(self._studio.agents.add(name, credits)).name)

    def change(self, name: str, **changes: Unpack[AgentChanges]) -> Agent:
        return self._named(self._connection.run(self._studio.agents.change(name, **changes)).name)

    def revoke(self, name: str) -> None:
        """Ends its token, and cancels its jobs that have cost nothing. `default` gets a new token."""
        self._connection.run(self._studio.agents.revoke(name))

    def config(self, name: str, client: str, *, stdio: bool = False) -> str:
        """A ready configuration for `claude-code`, `claude-desktop`, `cursor`, `vscode` or `codex`."""
        check_choice(CLIENTS, client=client)
        return self._connection.run(self._studio.agents.config(name, client, stdio))

    def _named(self, name: str) -> Agent:
        return next(agent for agent in self.all() if agent.name == name)

"""One agent: what it may do, how to connect it, and its recent calls."""

from typing import Any

from PySide6.QtWidgets import QWidget

from mediastudio.agents.roster import DEFAULT
from mediastudio.catalog.money import credits_text, dollars_text, number_text, read_credits
from mediastudio.errors import StudioError, explain
from mediastudio.studio.agents.operations import AgentStatus
from mediastudio.ui.agents.calls_table import CallsTable
from mediastudio.ui.agents.config_view import ConfigView
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.widgets.buttons import Switch, button
from mediastudio.ui.widgets.dialogs import confirm
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row

_REVOKING = (
    "Its token stops working at once, and its jobs that have cost nothing are canceled. Its files stay."
)
_RULE = "Local work is free. A paid job beyond the allowance, or of unknown cost, waits for you in the queue."
_RENEWING = "It gets a new token, which programs that can read endpoint.json will find there."


class AgentDetail(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._agents = link.studio.agents
        self._loading_task = LatestTask(self)
        self._name = ""
        self.title = ElidedLabel(role="title")
        self.used = WrappingLabel(role="muted")
        self.trouble = WrappingLabel(role="error")
        self.revoke_button = button("Revoke…", lambda: spawn(self._revoke(self._name)))
        self.allowance = line_edit("Daily allowance, in credits")
        self.allowance.setFixedWidth(120)
        self.allowance.editingFinished.connect(self._save_allowance)
        self.sees_others = Switch("Sees other agents' temporary files")
        self.sees_others.clicked.connect(lambda sees: spawn(self._change(self._name, sees_others=sees)))
        self.config = ConfigView(link)
        self.calls = CallsTable()
        self.no_calls = WrappingLabel("None yet. They appear here as it makes them.", "muted")
        allowing = row(Label(self.allowance.accessibleName()), None, self.allowance)
        seeing = row(Label(self.sees_others.accessibleName()), None, self.sees_others)
        layout = column(
            row(self.title, None, self.revoke_button),
            allowing,
            self.used,
            self.trouble,
            seeing,
            self.config,
            Label("Recent calls", "heading"),
            self.no_calls,
            self.calls,
            None,
            on=self,
            spacing=12,
            margins=16,
        )
        layout.setStretchFactor(self.calls, 1000)

    def show_agent(self, status: AgentStatus) -> None:
        agent = status.agent
        allowance = status.allowance
        used = status.used
        if agent.name != self._name:
            self.trouble.say("")
        is_being_typed = agent.name == self._name and self.allowance.isModified()
        if not is_being_typed:
            self.allowance.setText("" if agent.allowance is None else f"{agent.allowance:f}")
        self._name = agent.name
        self.title.setText(agent.name)
        self.allowance.setPlaceholderText(number_text(self._agents.usual_allowance))
        self.sees_others.setChecked(agent.sees_others)
        whole = f"{credits_text(allowance)} ({dollars_text(allowance)})"
        beyond = ", counting what you allowed" if used > allowance else ""
        self.used.say(f"{number_text(used)} of {whole} used today, by estimate{beyond}. {_RULE}")
        self.config.show_agent(agent)
        self._loading_task.start(self._load_calls(agent.name))

    async def _load_calls(self, name: str) -> None:
        try:
            calls = await self._link.run(self._agents.calls(name))
        except StudioError as error:
            if error.code != "agent_not_found":
                raise
            return  # It has just been revoked, and the view is about to show another.
        self.calls.show_calls(calls)
        self.calls.setVisible(bool(calls))
        self.no_calls.setVisible(not calls)

    def _save_allowance(self) -> None:
        if not self.allowance.isModified():
            return
        try:
            amount = read_credits(self.allowance.text()) if self.allowance.text().strip() else None
        except StudioError as error:
            self.trouble.say(f"Not saved. {error.message}")
            return
        self.allowance.setModified(False)
        spawn(self._change(self._name, allowance=amount))

    async def _change(self, name: str, **changes: Any) -> None:
        try:
            await self._link.run(self._agents.change(name, **changes))
            self.trouble.say("")
        except (StudioError, OSError) as error:
            self.trouble.say(f"Not saved. {explain(error).message}")

    async def _revoke(self, name: str) -> None:
        words = f"{_REVOKING} {_RENEWING}" if name == DEFAULT else _REVOKING
        if await confirm(self, f"Revoke {name}?", words, "Revoke"):
            await self._link.run(self._agents.revoke(name))

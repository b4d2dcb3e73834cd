"""A ready configuration for an agent's client."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from mediastudio.agents.configs import CLIENTS
from mediastudio.agents.roster import Agent
from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import Chips, Switch, button
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, frame, row

COPIED_MILLISECONDS = 2000

_HIDDEN = "sk-ms-••••••••"


class ConfigView(QWidget):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self._link = link
        self._loading_task = LatestTask(self)
        self._agent: Agent | None = None
        self._config = ""
        self.clients = Chips({key: client.name for key, client in CLIENTS.items()}, self._reload)
        self.bridged = Switch("Let the agent work while this window is closed")
        self.bridged.clicked.connect(self._reload)
        self._bridging = QWidget()
        row(Label(self.bridged.accessibleName(), "small"), None, self.bridged, on=self._bridging)
        self.text = WrappingLabel(role="code")
        self.advice = WrappingLabel(role="muted")
        card = frame("card")
        column(self.text, on=card, margins=12)
        self.copy_button = button("Copy", self._copy, "accent")
        copying = row(self.advice, self.copy_button, spacing=12)
        copying.setStretch(0, 1)
        column(
            Label("Connect", "heading"),
            self.clients,
            self._bridging,
            card,
            copying,
            on=self,
            margins=(0, 8, 0, 8),
        )

    def show_agent(self, agent: Agent) -> None:
        self._agent = agent
        self._reload()

    def _reload(self) -> None:
        if self._agent:
            self._loading_task.start(self._load(self._agent))

    async def _load(self, agent: Agent) -> None:
        client = self.clients.value
        agents = self._link.studio.agents
        try:
            config = await self._link.run(agents.config(agent.name, client, self.bridged.isChecked()))
        except StudioError as error:
            if error.code != "agent_not_found":
                raise
            return  # It has just been revoked, and the view is about to show another.
        self._bridging.setVisible(not CLIENTS[client].needs_bridge)
        if config != self._config:
            self._config = config
            # The token is hidden, because the screen may be shared.
            self.text.say(config.replace(agent.token, _HIDDEN))
            self.copy_button.setText("Copy")
        self.advice.say(f"{CLIENTS[client].where} The copy has the token in it.")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._config)
        self.copy_button.setText("Copied")
        QTimer.singleShot(COPIED_MILLISECONDS, self, lambda: self.copy_button.setText("Copy"))

"""`connect`, and the client that it returns."""

from pathlib import Path
from typing import Self

from mediastudio.client.agents import Agents
from mediastudio.client.arguments import FilePath
from mediastudio.client.connection import Connection
from mediastudio.client.films import Films
from mediastudio.client.generation import GenerateMethods
from mediastudio.client.jobs import Jobs
from mediastudio.client.library import Library
from mediastudio.client.looks import Looks
from mediastudio.client.models import Models
from mediastudio.client.questions import AskMethods
from mediastudio.client.scripts import ScriptMethods
from mediastudio.client.spending import SpendMethods
from mediastudio.client.transcripts import TranscribeMethods, Transcripts
from mediastudio.client.voices import Voices
from mediastudio.client.workflows import Workflows
from mediastudio.folders import DataFolder


class Client(GenerateMethods, TranscribeMethods, AskMethods, ScriptMethods, SpendMethods):
    """What makes something is a method, such as `generate`. What is kept is a group, such as `library`."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.agents = Agents(connection)
        self.films = Films(connection)
        self.jobs = Jobs(connection)
        self.library = Library(connection)
        self.looks = Looks(connection)
        self.models = Models(connection)
        self.transcripts = Transcripts(connection)
        self.voices = Voices(connection)
        self.workflows = Workflows(connection)

    def close(self) -> None:
        """Gives up the data folder, if this program has it. Unfinished jobs are kept for the next start.

        It first waits for any hosted transcript or answer that has been paid for.
        """
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()


def connect(home: FilePath | None = None) -> Client:
    """A client for the data folder `home`, by default the one that the window uses.

    Calls go to the window or `mediastudio serve` if one is running. Otherwise the first call opens the studio
    in this process.
    """
    return Client(Connection(DataFolder.from_environment() if home is None else DataFolder(Path(home))))

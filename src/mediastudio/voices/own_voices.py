"""The person's own voices: a reference clip with its words, or a blend of Kokoro's."""

import dataclasses
import time
from dataclasses import dataclass
from typing import Literal

from mediastudio.backends.local.speech.inputs import KOKORO
from mediastudio.backends.mixes import percentages, read_mix
from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.store.database import Database
from mediastudio.store.documents import Documents

LONGEST_NAME = 80


@dataclass(frozen=True)
class OwnVoice:
    id: str
    name: str
    kind: Literal["recorded", "designed", "blend"]
    asset_id: str | None = None
    seconds: float = 0
    words: str = ""  # Exactly what the clip says.
    permission: str = ""  # For a recording: whose voice it is, and who agreed.
    description: str = ""  # What it was designed from.
    mix: str = ""
    languages: tuple[str, ...] = ()
    created_at: float = dataclasses.field(default_factory=time.time)
    sentence: str = ""  # What a blend was last tried on.
    first_mix: str = ""  # Set when a blend is changed.

    @property
    def voice(self) -> Voice:
        day = time.strftime("%Y-%m-%d", time.localtime(self.created_at))
        about, licence = {
            "recorded": (f"Recorded · {self.seconds:.0f} s · permission noted", f"{self.permission} ({day})"),
            "designed": ("Designed from a description", f"Designed at CoreSpeed from: {self.description}"),
            "blend": ("Blended · Kokoro", f"That of its parts: {self.mix and _shares(self.mix)}"),
        }[self.kind]
        model_id = KOKORO if self.mix else None
        return Voice(
            id=self.id,
            name=self.name,
            description=about,
            languages=self.languages,
            tags=(self.kind,),
            model_id=model_id,
            licence=licence,
            is_own=True,
            revision=self.mix if self.first_mix not in ("", self.mix) else "",
        )


def _shares(mix: str) -> str:
    """`af_heart*0.6` is Heart 60%."""
    shares = read_mix(mix)
    parts = zip(shares, percentages([*shares.values()]), strict=True)
    return ", ".join(f"{voice_id.split('_', 1)[-1].title()} {share}%" for voice_id, share in parts)


class OwnVoiceRecords:
    def __init__(self, database: Database) -> None:
        self._documents = Documents(database, "voice")

    def all(self) -> list[OwnVoice]:
        voices = [
            dataclasses.replace(OwnVoice(**body), languages=tuple(body["languages"]))
            for body in self._documents.all().values()
        ]
        return sorted(voices, key=lambda voice: -voice.created_at)

    def get(self, voice_id: str) -> OwnVoice:
        if found := [voice for voice in self.all() if voice.id == voice_id]:
            return found[0]
        raise StudioError("voice_not_found", f"You have no voice {voice_id}.")

    def check_name(self, name: str, voice_id: str = "") -> str:
        """Returns the name tidied. No two voices may share one, since it can stand for the id."""
        if not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
            raise StudioError("invalid_input", f"Give the voice a name of up to {LONGEST_NAME} characters.")
        if any(other.name.casefold() == name.casefold() and other.id != voice_id for other in self.all()):
            raise StudioError("invalid_input", f"You have a voice called {name} already.")
        return name

    def put(self, voice: OwnVoice) -> Voice:
        voice = dataclasses.replace(voice, name=self.check_name(voice.name, voice.id))
        self._documents.put(voice.id, dataclasses.asdict(voice), voice.asset_id)
        return voice.voice

    def delete(self, voice_id: str) -> None:
        self._documents.delete(voice_id)

"""Every voice in one list: the person's own, the local ones, and the hosted ones seen so far. It blocks."""

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path

from mediastudio.backends.local.speech import kokoro_voices, piper_voices
from mediastudio.backends.local.speech.inputs import KOKORO, PIPER
from mediastudio.backends.local.speech.voice_folders import FOLDERS_NOTE
from mediastudio.backends.mixes import read_mix
from mediastudio.backends.models import SPEAKER_MARK, Voice
from mediastudio.errors import StudioError
from mediastudio.store.database import Database
from mediastudio.store.documents import Body, Documents
from mediastudio.store.notes import Notes
from mediastudio.voices.own_voices import OwnVoiceRecords

LONGEST_NOTE = 2000

_HOSTED_FIELDS = ("id", "name", "description", "languages", "tags", "licensed", "sample_url")


class VoiceDirectory:
    def __init__(self, database: Database) -> None:
        self.own = OwnVoiceRecords(database)
        self._notes = Notes(database)
        self._hosted = Documents(database, "hosted_voice")
        self._marks = Documents(database, "voice_marks")
        self._local: list[Voice] | None = None

    @property
    def folders(self) -> list[str]:
        return list(self._notes.get(FOLDERS_NOTE, ()))

    def listing(self, online: bool) -> list[Voice]:
        """Own and local voices, and the hosted ones and speakers with a star or a note. Starred first."""
        self._local = _read_local(self.folders, online)
        marks = self._marks.all()
        noted = filter(None, (self.hosted(voice_id) or self._speaker(voice_id) for voice_id in marks))
        voices = _with_marks([*(own.voice for own in self.own.all()), *self._local, *noted], marks)
        return sorted(voices, key=lambda voice: not voice.starred)

    def local(self) -> list[Voice]:
        if self._local is None:
            self._local = _read_local(self.folders, False)
        return self._local

    def look_again(self) -> None:
        """Forgets the list of local voices, since some have come to this computer or left it."""
        self._local = None

    def lists_as_absent(self, voice_id: str) -> bool:
        """Whether the remembered list has this voice as not downloaded. A mix goes by its first part."""
        first = voice_id.partition("*")[0].partition(SPEAKER_MARK)[0]
        return self._local is not None and all(v.to_download for v in self._local if v.id == first)

    def hosted(self, voice_id: str) -> Voice | None:
        return _hosted_voice(body) if (body := self._hosted.get(voice_id)) else None

    def remember_hosted(self, voices: Iterable[Voice]) -> None:
        """Stores listed voices. The service cannot look up an id, so only this tells later what one is."""
        self._hosted.put_all({v.id: {name: getattr(v, name) for name in _HOSTED_FIELDS} for v in voices})

    def find(self, name: str, model_id: str | None = None) -> Voice | None:
        """A voice by id, or else by name. Among namesakes the person's own wins, then one of `model_id`."""
        known = [*(own.voice for own in self.own.all()), *self.local()]
        wanted = name.strip().casefold()
        if found := next((v for v in known if v.id.casefold() == wanted), None) or self.hosted(name):
            return found
        named = [voice for voice in known if voice.name.casefold() == wanted]
        if named:
            return min(named, key=lambda voice: (not voice.is_own, voice.model_id != model_id))
        if speaker := self._speaker(name.strip()):
            return speaker
        if "+" in name or "*" in name:
            return self.mix(name)
        hosted = [body for body in self._hosted.all().values() if body["name"].casefold() == wanted]
        return _hosted_voice(hosted[0]) if len(hosted) == 1 else None

    def mix(self, text: str) -> Voice:
        """An unsaved mix of Kokoro's voices."""
        mix = read_mix(text)
        parts = [kokoro_voices.find(name, self.folders) for name in sorted(mix, key=lambda name: -mix[name])]
        size = max(part.to_download for part in parts)
        return Voice(id=text, name="Mix", languages=parts[0].languages, model_id=KOKORO, to_download=size)

    def marked(self, voices: Sequence[Voice]) -> list[Voice]:
        """The voices with the person's stars and notes."""
        return _with_marks(voices, self._marks.all())

    def mark(self, voice_id: str, starred: bool, note: str) -> None:
        if len(note) > LONGEST_NOTE:
            raise StudioError("too_large", f"A note can have at most {LONGEST_NOTE:,} characters.")
        if starred or note:
            self._marks.put(voice_id, {"starred": starred, "note": note})
        else:
            self._marks.delete(voice_id)

    def add_folder(self, folder: Path) -> list[Voice]:
        if not (folder := folder.expanduser().resolve()).is_dir():
            raise StudioError("file_not_found", f"There is no folder {folder}.")
        if not (found := [*piper_voices.in_folders([str(folder)]), *kokoro_voices.in_folders([str(folder)])]):
            kinds = "A Piper voice is NAME.onnx with NAME.onnx.json, and a Kokoro voice is NAME.bin."
            raise StudioError("voice_not_found", f"{folder} has no voices. {kinds}")
        self._set_folders([*dict.fromkeys([*self.folders, str(folder)])])
        return found

    def forget_folder(self, folder: Path) -> None:
        if (wanted := str(folder.expanduser().resolve())) not in self.folders:
            raise StudioError("file_not_found", f"{wanted} is not among the folders of voices.")
        self._set_folders([other for other in self.folders if other != wanted])

    def remove_download(self, voice: Voice) -> None:
        if voice.file or voice.is_own or not voice.model_id or voice.to_download:
            raise StudioError("invalid_input", f"{voice.name} is not a downloaded voice.")
        (piper_voices if voice.model_id == PIPER else kokoro_voices).remove(voice)
        self.look_again()

    def _speaker(self, name: str) -> Voice | None:
        speakers = (voice.speaker_called(name) for voice in self.local() if voice.speakers)
        return next(filter(None, speakers), None)

    def _set_folders(self, folders: list[str]) -> None:
        self._notes.set(FOLDERS_NOTE, folders)
        self.look_again()


def with_licence(voice: Voice) -> Voice:
    """Fetches a Piper voice's model card, if its licence is not yet known."""
    if voice.model_id != PIPER:
        return voice
    return dataclasses.replace(voice, licence=piper_voices.licence(voice))


def _with_marks(voices: Sequence[Voice], marks: dict[str, Body]) -> list[Voice]:
    return [dataclasses.replace(voice, **marks[voice.id]) if voice.id in marks else voice for voice in voices]


def _read_local(folders: Sequence[str], online: bool) -> list[Voice]:
    """The local voices: downloaded ones first, and then English, which most samples and scripts are in."""
    voices = piper_voices.listing(folders, online) + kokoro_voices.listing(folders)
    return sorted(voices, key=lambda voice: (bool(voice.to_download), "en" not in voice.languages))


def _hosted_voice(body: Body) -> Voice:
    return dataclasses.replace(Voice(**body), languages=tuple(body["languages"]), tags=tuple(body["tags"]))

"""Finding, adding and removing voices."""

import os
from collections.abc import Mapping

from mediastudio.backends.models import Voice
from mediastudio.client.arguments import FilePath, absolute, check_at_least
from mediastudio.client.assets import File, name_of
from mediastudio.client.connection import Feature
from mediastudio.studio.requests.files import asset_named
from mediastudio.studio.requests.voices import add_recorded_voice, remove_voice


class Voices(Feature):
    def search(
        self, words: str = "", *, language: str = "", licensed: bool = False, limit: int = 60, page: int = 1
    ) -> list[Voice]:
        """Your own, local and hosted voices. `licensed` gives only hosted ones for commercial work."""
        check_at_least(1, limit=limit, page=page)
        found = self._connection.run(self._studio.voices.search(words, language, licensed, limit, page))
        if found.trouble:
            self._connection.warn(f"{found.trouble} These are the local voices.")
        return found.voices

    def add(
        self,
        name: str,
        recording: File,
        *,
        permission: str,
        words: str = "",
        cut: tuple[float, float] | None = None,
    ) -> Voice:
        """A voice for the hosted models, from 10 to 30 s of a recording.

        `permission` says whose voice it is, and that they agreed. `words` are exactly what is said inside
        `cut`, and are transcribed by default.
        """
        asset = self._connection.run(asset_named(self._studio, name_of(recording)))
        work = add_recorded_voice(
            self._studio,
            name,
            asset,
            words=words,
            permission=permission,
            cut=cut,
            tell=self._connection.warn_later,
        )
        return self._connection.run(work)

    def blend(self, name: str, weights: Mapping[str, float]) -> Voice:
        """Saves a mix of Kokoro's voices, such as `{"af_heart": 0.6, "am_adam": 0.4}`."""
        from mediastudio.backends.mixes import mix_of

        mix = mix_of(list(weights), list(weights.values()))
        return self._connection.run(self._studio.own_voices.add_blend(name, mix))

    def add_folder(self, folder: FilePath) -> list[Voice]:
        """Uses the Piper and Kokoro voices in a folder, where they are."""
        return self._connection.run(self._studio.voices.add_folder(absolute(folder)))

    def remove(self, voice_or_folder: FilePath) -> None:
        """Deletes one of your voices or a downloaded one, or stops using an added folder."""
        self._connection.run(remove_voice(self._studio, os.fspath(voice_or_folder)))

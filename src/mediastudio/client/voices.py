"""Finding, adding and removing voices."""

import os
from collections.abc import Mapping

from mediastudio.backends.models import Voice
from mediastudio.client.arguments import FilePath, absolute, check_at_least
from mediastudio.client.assets import File, name_of
from mediastudio.client.connection import Feature
from mediastudio.studio.requests.files import asset_named
from mediastudio.studio.requests.voices import add_recorded_voice, remove_voice, save_blend


class Voices(Feature):
    def search(
        self,
        words: str = "",
        *,
        language: str = "",
        accent: str = "",
        gender: str = "",
        speakers_of: str = "",
        licensed: bool = False,
        limit: int = 60,
        page: int = 1,
    ) -> list[Voice]:
        """Your own, local and hosted voices. `licensed` gives only hosted ones for commercial work.

        `accent`, such as `British`, and `gender` find only voices whose source states them. `speakers_of`
        lists the speakers of a voice that has several.
        """
        check_at_least(1, limit=limit, page=page)
        work = self._studio.voices.search(
            words, language, licensed, limit, page, accent=accent, gender=gender, speakers_of=speakers_of
        )
        found = self._connection.run(work)
        if found.remark:
            self._connection.warn(found.remark)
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

    def blend(self, name: str, weights: Mapping[str, float], *, replace: bool = False) -> Voice:
        """Saves a mix of Kokoro's voices, such as `{"af_heart": 0.6, "am_adam": 0.4}`.

        With `replace` it changes the blend that has this name.
        """
        from mediastudio.backends.mixes import mix_of

        mix = mix_of(list(weights), list(weights.values()))
        return self._connection.run(save_blend(self._studio, name, mix, replace=replace))

    def add_folder(self, folder: FilePath) -> list[Voice]:
        """Uses the Piper and Kokoro voices in a folder, where they are."""
        return self._connection.run(self._studio.voices.add_folder(absolute(folder)))

    def remove(self, voice_or_folder: FilePath) -> None:
        """Deletes one of your voices or a downloaded one, or stops using an added folder."""
        self._connection.run(remove_voice(self._studio, os.fspath(voice_or_folder)))

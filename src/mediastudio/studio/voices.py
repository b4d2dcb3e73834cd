"""Operations on the voices of the speech models."""

import asyncio
from typing import NamedTuple

from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.models import Voice
from mediastudio.errors import StudioError
from mediastudio.studio.account import Account


class VoicePage(NamedTuple):
    voices: list[Voice]
    has_more: bool
    trouble: str = ""  # Why the hosted voices are missing.


class Voices:
    def __init__(self, hosted: HostedBackend, account: Account) -> None:
        self._hosted, self._account = hosted, account

    async def search(
        self, query: str, language: str, licensed_only: bool, limit: int, page: int
    ) -> VoicePage:
        """With an account, local voices take up to half of each page. Pages count from 1."""
        local = [] if licensed_only else await asyncio.to_thread(_local_voices, query, language)
        is_connected = await self._account.load_key()
        share = min(len(local), limit // 2) if is_connected else limit
        found, has_more = local[(page - 1) * share : page * share], 0 < page * share < len(local)
        if not is_connected:
            return VoicePage(found, has_more)
        try:
            with self._account.watching():
                hosted = await self._hosted.list_voices(query, language, licensed_only, limit - share, page)
        except StudioError as error:
            return VoicePage(found, has_more, error.message)
        return VoicePage(found + hosted[: limit - share], has_more or len(hosted) >= limit - share)


def _local_voices(query: str, language: str) -> list[Voice]:
    from mediastudio.backends.local.piper_voices import listing

    words, language = query.casefold().split(), language.casefold().replace("_", "-")

    def fits(voice: Voice) -> bool:
        about = " ".join([voice.id, voice.description, *voice.tags]).casefold()
        tongues = {tongue.casefold() for tongue in voice.languages} | {
            voice.description.casefold().split()[0]
        }
        return all(word in about for word in words) and language in ("", *tongues)

    return [voice for voice in listing() if fits(voice)]

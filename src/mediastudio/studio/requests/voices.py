"""Adding a recorded voice or a blend, and removing any kind of voice."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from mediastudio.backends.mixes import Mix
from mediastudio.backends.models import Voice
from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset

if TYPE_CHECKING:
    from mediastudio.studio.studio import Studio

_ROUNDING_SECONDS = 0.05


async def add_recorded_voice(
    studio: "Studio",
    name: str,
    recording: Asset,
    *,
    words: str,
    permission: str,
    cut: tuple[float, float] | None,
    tell: Callable[[str], None],
) -> Voice:
    """With no `cut` the best part is taken, and with no `words` it is transcribed."""
    from mediastudio.voices.clips import LONGEST, check_words

    start, end = cut or await studio.own_voices.best_part(recording)
    if words and not cut and (recording.info.duration or 0) > LONGEST + _ROUNDING_SECONDS:
        advice = f"Its best part is --cut {start:g} {end:g}. Give that, with the words said inside it."
        raise StudioError("cut_required", f"{recording.filename} lasts over {LONGEST} s. {advice}")
    if not words and permission.strip():  # With no permission it is refused below, so nothing is transcribed.
        has_transcript = await studio.transcripts.of_asset(recording.id)
        if not has_transcript and (notice := await studio.downloads.notice([USUAL_WHISPER])):
            tell(notice)
        words = await studio.clip_transcription.words_between(recording, (start, end))
        tell(f"Heard from {start:g} to {end:g} s: “{words}” To mend that, give --cut and --words.")
    voice = await studio.own_voices.add_recorded(name, recording, (start, end), words, permission)
    problems = [*await studio.own_voices.examine(recording, (start, end)), check_words(words, end - start)]
    for problem in filter(None, problems):
        tell(problem.words)
    return voice


async def save_blend(studio: "Studio", name: str, mix: Mix, *, replace: bool) -> Voice:
    """With `replace`, a blend that already has the name is changed."""
    [voice] = await studio.voices.find([name]) if replace else [None]
    if voice and voice.is_own:
        return await studio.own_voices.change_blend(voice.id, voice.name, mix)
    return await studio.own_voices.add_blend(name, mix)


async def remove_voice(studio: "Studio", name: str) -> None:
    """`name` is one of the person's own voices, a downloaded one or a folder that they added."""
    folder = Path(name).expanduser()
    if str(folder.resolve()) in await studio.voices.folders():
        await studio.voices.forget_folder(folder)
        return
    [voice] = await studio.voices.find([name])
    if voice is None:
        raise StudioError("voice_not_found", f"There is no voice or added folder {name}.")
    if voice.is_own:
        await studio.own_voices.delete(voice.id)
    else:
        await studio.voices.remove_download(voice)

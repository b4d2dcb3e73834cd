"""Finding and downloading Piper's voices."""

import difflib
import functools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mediastudio.backends.local.hub import cached_file, model_file, remove_cached
from mediastudio.backends.local.speech.inputs import PIPER, SUGGESTED_VOICES
from mediastudio.backends.local.speech.voice_folders import files_in
from mediastudio.backends.models import SPEAKER_MARK, NeededDownload, Voice, gender_tags
from mediastudio.backends.protocol import Report, unreported
from mediastudio.errors import StudioError

REPO = "rhasspy/piper-voices"
# For a voice whose size is not known, because the hub's list has not been fetched.
USUAL_BYTES = {"x_low": 28_000_000, "low": 63_000_000, "medium": 63_000_000, "high": 114_000_000}
MOST_SPEAKERS = 10_000

_VOICE_ID = re.compile(
    r"(?P<language>[a-z]{2,3})_(?P<region>[A-Z]{2})-(?P<name>\w+)-(?P<quality>x_low|low|medium|high)"
)
_QUALITIES = ("medium", "high", "low", "x_low")
_LICENCE = re.compile(r"^[^\w\n]*licen[cs]e[* ]*:[* \t]*(\S.*)", re.IGNORECASE | re.MULTILINE)
_DATASET_URL = re.compile(r"^[^\w\n]*URL[* ]*:[* \t]*(\S+)", re.MULTILINE)
_FINETUNED = re.compile(r"^.*\bfine[- ]?tun(?:ed|ing)\b.*", re.IGNORECASE | re.MULTILINE)
_LONGEST_STATEMENT = 160

Row = dict[str, Any]


def listing(folders: Sequence[str], online: bool) -> list[Voice]:
    """Downloaded voices come first. Until the hub's list has been fetched, only the suggested are known."""
    known: dict[str, Row] = {voice: {} for voice in SUGGESTED_VOICES}
    with suppress(StudioError):
        known = _hub_list(unreported) if online or cached_file(REPO, "voices.json") else known
    if online:
        _fetch_cards(filter(is_downloaded, known))
    voices = {
        key: _hub_voice(match, row) for key, row in known.items() if (match := _VOICE_ID.fullmatch(key))
    }
    voices |= {voice.id: voice for voice in in_folders(folders)}
    return sorted(
        voices.values(), key=lambda voice: (bool(voice.to_download), voice.id not in SUGGESTED_VOICES)
    )


def in_folders(folders: Sequence[str]) -> Iterator[Voice]:
    for model in files_in(folders, ".onnx"):
        # These errors mean an ONNX file that is no Piper voice.
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            config = json.loads(Path(f"{model}.json").read_bytes())
            language = config.get("language", {})
            locale = str(language.get("code") or config["espeak"]["voice"]).replace("_", "-")
            match = _VOICE_ID.fullmatch(model.stem)
            yield Voice(
                id=model.stem,
                name=_title(match["name"] if match else model.stem),
                description=f"{language.get('name_english', locale)} · Piper, in {model.parent.name}",
                languages=(locale.partition("-")[0], locale),
                tags=("piper", *gender_tags(model.stem)),
                model_id=PIPER,
                licence=_licence_in(model.with_name("MODEL_CARD")),
                file=str(model),
                speakers=tuple(speaker_numbers(config)),
            )


def find(name: str, folders: Sequence[str], report: Report) -> Voice:
    """`name` is an id, or just a name such as `john`. Either may end in a speaker, as `vctk#p239` does."""
    whole_name, mark, label = name.strip().partition(SPEAKER_MARK)
    if not mark:
        return _find_whole(name, folders, report)
    for voice in in_folders(folders):  # A file's own name may have the mark in it.
        if name.strip().casefold() in (voice.id.casefold(), voice.name.casefold()):
            return voice
        if speaker := voice.speaker_called(name.strip()):
            return speaker
    voice = _find_whole(whole_name, folders, report)
    if speaker := voice.speaker_called(f"{voice.id}{mark}{label}"):
        return speaker
    if label and voice.to_download and not cached_file(REPO, "voices.json"):
        return voice.with_speaker(label)  # Only its download can tell which speakers it has.
    raise no_such_speaker(voice.base_id, label, voice.speakers)


def speaker_numbers(config: Row) -> dict[str, int]:
    """The network's number for each speaker's label, in order. Empty for a voice with one speaker.

    `config` is a voice's configuration, or its entry in the hub's list. A speaker with no label goes by
    its number.
    """
    count = min(int(config.get("num_speakers", 1)), MOST_SPEAKERS)
    labels = {number: str(label) for label, number in (config.get("speaker_id_map") or {}).items()}
    return {labels.get(number) or str(number): number for number in range(count)} if count > 1 else {}


def no_such_speaker(voice_id: str, label: str, labels: Sequence[str]) -> StudioError:
    if not labels:
        return StudioError("voice_not_found", f"{voice_id} has one speaker. Leave out {SPEAKER_MARK}{label}.")
    close = difflib.get_close_matches(label, labels)
    hint = f"Did you mean {' or '.join(close)}? " if close else ""
    advice = f"`voices --speakers-of {voice_id}` lists them."
    return StudioError("voice_not_found", f"{voice_id} has no speaker “{label}”. {hint}{advice}")


def _find_whole(name: str, folders: Sequence[str], report: Report) -> Voice:
    wanted = name.strip().casefold()
    for voice in in_folders(folders):
        if wanted in (voice.id.casefold(), voice.name.casefold()):
            return voice
    match = _VOICE_ID.fullmatch(name)
    if match and not (voice := _hub_voice(match, {})).to_download:
        return voice
    try:
        return _look_up(name, _hub_list(report))
    except StudioError as error:
        # Without the list a full id can still be tried, and its failure names the voice.
        if match and error.code == "model_unavailable":
            return _hub_voice(match, {})
        raise


def files(voice: Voice, report: Report) -> tuple[Path, Path]:
    """The model and its configuration, downloaded if need be."""
    if voice.file:
        return Path(voice.file), Path(f"{voice.file}.json")
    name = _hub_path(voice.base_id, f"{voice.base_id}.onnx")
    label = f"the voice {display_name(voice.base_id)}"
    if voice.to_download:
        licence(voice)  # This fetches its model card, so that what is made with it can be marked.
    return model_file(REPO, name, label, report), model_file(REPO, f"{name}.json", label, report)


def needed_download(name: str, folders: Sequence[str]) -> NeededDownload | None:
    """What speaking in this voice would fetch first. It never uses the network."""
    name = name.strip().partition(SPEAKER_MARK)[0]
    wanted = name.casefold()
    if any(wanted in (voice.id.casefold(), voice.name.casefold()) for voice in in_folders(folders)):
        return None
    if is_downloaded(name):
        return None
    if cached_file(REPO, "voices.json"):
        try:
            voice = _look_up(name, _hub_list(unreported))
        except StudioError:  # The job will say that there is no such voice.
            return None
    else:
        suggested = (key for key in SUGGESTED_VOICES if wanted == display_name(key).casefold())
        if not (match := _VOICE_ID.fullmatch(next(suggested, name))):
            return NeededDownload(f"the voice {_title(name)}", None) if name.isalpha() else None
        voice = _hub_voice(match, {})
    return NeededDownload(f"the voice {voice.name}", voice.to_download) if voice.to_download else None


def display_name(voice_id: str) -> str:
    """`LJSpeech` for `en_US-ljspeech-medium`. Any other text stays as it is."""
    whole_id, _mark, speaker = voice_id.partition(SPEAKER_MARK)
    match = _VOICE_ID.fullmatch(whole_id)
    return f"{_title(match['name'])} {speaker}".strip() if match else voice_id


def is_downloaded(voice_id: str) -> bool:
    return bool(_VOICE_ID.fullmatch(voice_id) and cached_file(REPO, _hub_path(voice_id, f"{voice_id}.onnx")))


def remove(voice: Voice) -> None:
    remove_cached(REPO, _hub_path(voice.base_id, f"{voice.base_id}.onnx"))


def sample_clip(voice: Voice) -> Path:
    """The publisher's own sample, which can be heard without downloading the voice."""
    number = 0
    if voice.speaker:
        numbers = speaker_numbers(_hub_list(unreported).get(voice.base_id, {}))
        if voice.speaker not in numbers:
            raise no_such_speaker(voice.base_id, voice.speaker, [*numbers])
        number = numbers[voice.speaker]
    return model_file(REPO, _hub_path(voice.base_id, f"samples/speaker_{number}.mp3"), "a sample", unreported)


def licence(voice: Voice) -> str:
    """Empty if its model card is out of reach."""
    if not voice.licence and not voice.file:
        with suppress(StudioError):
            return _licence_in(_card(voice.base_id))
    return voice.licence


def _card(voice_id: str) -> Path:
    return model_file(REPO, _hub_path(voice_id, "MODEL_CARD"), "a card", unreported)


def _fetch_cards(voice_ids: Iterable[str]) -> None:
    """It stops at the first failure, so that being offline costs one wait at most."""
    with suppress(StudioError):
        for voice_id in voice_ids:
            _card(voice_id)


def _licence_in(card: Path | None) -> str:
    """What a model card says of its licences and of the voice that it began as. Empty with no card."""
    if card is None or not card.is_file():
        return ""
    text = card.read_text("utf-8", "replace")
    stated = "; ".join(dict.fromkeys(found.strip() for found in _LICENCE.findall(text))) or "No licence"
    if stated.casefold().startswith("see url") and (url := _DATASET_URL.search(text)):
        stated = f"See {url[1]}"
    stated = stated[:_LONGEST_STATEMENT]
    if finetuned := _FINETUNED.search(text):
        return f"{stated} · {finetuned[0].strip().lstrip('*- ')[:_LONGEST_STATEMENT]}"
    return stated


def _hub_voice(match: re.Match[str], row: Row) -> Voice:
    """`match` is of the voice's id, and `row` is its entry in the hub's list, or empty."""
    voice_id = match[0]
    language_name = row.get("language", {}).get("name_english", match["language"])
    size = sum(file["size_bytes"] for file in row.get("files", {}).values()) or USUAL_BYTES[match["quality"]]
    is_here = is_downloaded(voice_id)
    return Voice(
        id=voice_id,
        name=_title(match["name"]),
        description=f"{language_name} ({match['region']}) · Piper, {match['quality']} quality",
        languages=(match["language"], f"{match['language']}-{match['region']}"),
        tags=("piper", *gender_tags(match["name"]), "downloaded" if is_here else "downloads on first use"),
        model_id=PIPER,
        licence=_licence_in(cached_file(REPO, _hub_path(voice_id, "MODEL_CARD"))),
        to_download=0 if is_here else size,
        speakers=tuple(speaker_numbers(row or _downloaded_config(voice_id))),
    )


def _downloaded_config(voice_id: str) -> Row:
    """Empty if it is missing or damaged, which speaking in the voice then reports."""
    if path := cached_file(REPO, _hub_path(voice_id, f"{voice_id}.onnx.json")):
        with suppress(ValueError):
            return dict(json.loads(path.read_bytes()))
    return {}


def _title(name: str) -> str:
    return "LJSpeech" if name == "ljspeech" else name.replace("_", " ").title()


def _hub_list(report: Report) -> dict[str, Row]:
    return _rows_in(model_file(REPO, "voices.json", "the list of voices", report))


@functools.cache
def _rows_in(path: Path) -> dict[str, Row]:
    return dict(json.loads(path.read_bytes()))


def _hub_path(voice_id: str, file: str) -> str:
    match = _VOICE_ID.fullmatch(voice_id)
    assert match
    return match.expand(r"\g<language>/\g<language>_\g<region>/\g<name>/\g<quality>/") + file


def _look_up(name: str, known: dict[str, Row]) -> Voice:
    wanted = name.strip().casefold()
    keys = [
        key
        for key, row in known.items()
        if wanted in (key.casefold(), row["name"].casefold(), _title(row["name"]).casefold())
    ]
    for key in sorted(
        keys, key=lambda key: (not is_downloaded(key), _QUALITIES.index(known[key]["quality"]))
    ):
        if match := _VOICE_ID.fullmatch(key):
            return _hub_voice(match, known[key])
    close = difflib.get_close_matches(name, known, cutoff=0.4)
    hint = f"Did you mean {' or '.join(close)}?" if close else "`voices` and media__list_voices list them."
    raise StudioError("voice_not_found", f"Piper has no voice “{name}”. {hint}")

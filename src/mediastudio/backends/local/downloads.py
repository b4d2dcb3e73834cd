"""The models that have been downloaded, and removing them. These functions block.

Other programs share the hub's cache, so only repositories that this one uses are ever listed or removed.
"""

import dataclasses
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from huggingface_hub import CachedRepoInfo, constants, scan_cache_dir

from mediastudio.backends.local.hub import cached_repos, model_file, remove_cached
from mediastudio.backends.local.hub_names import (
    DEFAULT_ENCODER,
    DEFAULT_VISION_MODEL,
    FALLBACK_VISION_MODEL,
    SEGMENTATION_MODEL,
)
from mediastudio.backends.local.models.diffusion import DEFAULT_PIPELINE
from mediastudio.backends.local.speech import kokoro_voices, piper_voices
from mediastudio.backends.local.whisper.sizes import SIZES, model_folder
from mediastudio.backends.protocol import unreported
from mediastudio.errors import StudioError

_CARD_LICENCE = re.compile(r"^license:\s*(\S.*)$", re.MULTILINE)


class Download(NamedTuple):
    name: str
    use: str
    size: int
    licence: str  # Empty if it is not known.
    repo: str
    file: str = ""  # For a Piper voice, which is one file among its repository's.


def repo_of(name: str) -> str:
    return "/".join(name.split("/")[:2])


# The use and the licence of each repository. An empty licence is read from the model card when it is listed.
_OURS = {
    kokoro_voices.REPO: ("Speech", kokoro_voices.LICENCE),
    SEGMENTATION_MODEL: ("Speaker labels", "MIT"),
    repo_of(DEFAULT_ENCODER): ("Speaker labels", ""),
    DEFAULT_VISION_MODEL: ("Answers", ""),
    FALLBACK_VISION_MODEL: ("Answers", "Apache 2.0"),
    DEFAULT_PIPELINE: ("Pictures", ""),
}


def downloads(chosen: dict[str, str]) -> list[Download]:
    """The largest first. `chosen` gives the use of each further hub name that the person has given."""
    cached = cached_repos()
    uses = {repo_of(name): (use, "") for name, use in chosen.items()} | _OURS
    found = [
        Download(
            name=repo,
            use=use,
            size=cached[repo].size_on_disk,
            licence=licence or _stated_licence(repo),
            repo=repo,
        )
        for repo, (use, licence) in uses.items()
        if repo in cached
    ]
    found += [*_whispers(cached), *_piper_voices(cached.get(piper_voices.REPO))]
    return sorted(found, key=lambda download: -download.size)


def remove(download: Download) -> None:
    if download.file:
        remove_cached(download.repo, download.file)
        return
    for size in (name for name, size in SIZES.items() if size.repo == download.repo):
        with suppress(FileNotFoundError):
            shutil.rmtree(model_folder(size))
    if repo := cached_repos().get(download.repo):
        # A copy under another name has the same commits, so only this repository is searched for them.
        alone = dataclasses.replace(scan_cache_dir(constants.HF_HUB_CACHE), repos=frozenset([repo]))
        alone.delete_revisions(*(revision.commit_hash for revision in repo.revisions)).execute()


def _whispers(cached: dict[str, CachedRepoInfo]) -> Iterator[Download]:
    """Each size takes room twice: as it was downloaded, and converted."""
    for name, model in SIZES.items():
        repo = model.repo
        converted = sum(file.stat().st_size for file in model_folder(name).glob("*"))
        if size := converted + (cached[repo].size_on_disk if repo in cached else 0):
            licence = "Apache 2.0" if name in ("tiny", "base", "small") else _stated_licence(repo)
            yield Download(name=f"Whisper {name}", use="Transcripts", size=size, licence=licence, repo=repo)


def _piper_voices(repo: CachedRepoInfo | None) -> Iterator[Download]:
    voices = {voice.id: voice for voice in piper_voices.listing((), online=False)}
    files = {
        file.file_path.relative_to(revision.snapshot_path).as_posix(): file
        for revision in (repo.revisions if repo else ())
        for file in revision.files
    }
    for name, file in files.items():
        if name.endswith(".onnx") and (voice := voices.get(file.file_path.stem)):
            yield Download(
                name=f"Piper {voice.name} ({voice.languages[-1]})",
                use="Speech",
                size=file.size_on_disk,
                licence=voice.licence,
                repo=piper_voices.REPO,
                file=name,
            )


def _stated_licence(repo: str) -> str:
    with suppress(StudioError):
        card = model_file(repo, "README.md", "a model card", unreported).read_text("utf-8", "replace")
        return stated[1].strip()[:80] if (stated := _CARD_LICENCE.search(card)) else ""
    return ""

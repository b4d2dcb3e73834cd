"""Model files from the Hugging Face hub, cached per user.

The list of models looks into the cache at start-up, so the hub's client is imported only where it is needed.
"""

import io
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mediastudio.backends.protocol import Progress, Report
from mediastudio.errors import StudioError

if TYPE_CHECKING:
    from huggingface_hub import CachedRepoInfo

# A repository's name becomes a folder's, and the hub's own check lets the owner's part be of any length.
LONGEST_NAME = 200


def on_disk(setting: str) -> Path | None:
    """The file or folder that a setting names. `Path` would raise for an unknown ~name or a very long one."""
    path = os.path.expanduser(setting)  # noqa: PTH111
    return Path(path) if os.path.exists(path) else None  # noqa: PTH110


def is_repo_name(name: str) -> bool:
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    try:
        validate_repo_id(name)
    except HFValidationError:
        return False
    return len(name) <= LONGEST_NAME


def cached_folder(repo: str) -> Path | None:
    """Where the cache keeps what it has of a repository's main branch."""
    from huggingface_hub import constants

    root = Path(constants.HF_HUB_CACHE, f"models--{repo.replace('/', '--')}")
    try:
        return root / "snapshots" / (root / "refs" / "main").read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return None


def cached_file(repo: str, name: str) -> Path | None:
    """The client's `try_to_load_from_cache` gives the same, and takes a tenth of a second to import."""
    folder = cached_folder(repo)
    return folder / name if folder and os.path.isfile(folder / name) else None  # noqa: PTH113


def cached_repos() -> dict[str, "CachedRepoInfo"]:
    """The model repositories in the cache, by name."""
    from huggingface_hub import constants, scan_cache_dir
    from huggingface_hub.errors import CacheNotFound

    try:
        repos = scan_cache_dir(constants.HF_HUB_CACHE).repos
    except CacheNotFound:
        return {}
    return {repo.repo_id: repo for repo in repos if repo.repo_type == "model"}


def remove_cached(repo: str, name: str) -> None:
    if found := cached_file(repo, name):
        found.resolve().unlink()  # The cache's file is a link to its content.
        found.unlink(missing_ok=True)


def model_file(repo: str, name: str, label: str, report: Report) -> Path:
    """The file, downloaded if it is not yet here. `label` tells the person what it is."""
    if found := cached_file(repo, name):
        return found

    import httpx2
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, OfflineModeIsEnabled

    report(Progress(f"Downloading {label}"))
    try:
        # The download would retry for half a minute before admitting that we are offline.
        get_hf_file_metadata(hf_hub_url(repo, name))
        return Path(str(hf_hub_download(repo, name, tqdm_class=_reporting_bar(label, report))))
    except (EntryNotFoundError, HfHubHTTPError, OfflineModeIsEnabled, httpx2.HTTPError) as error:
        # The hub's client reports a refusal as a missing local file, with the reason as its cause.
        cause = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if isinstance(cause, HfHubHTTPError):
            reason = f"huggingface.co answered HTTP {cause.response.status_code} for {repo}"
        else:
            reason = "huggingface.co cannot be reached. Go online and try again"
        message = f"This computer does not have {label}, and {reason}."
        raise StudioError("model_unavailable", message) from error


def _reporting_bar(label: str, report: Report) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False, "mininterval": 0})

        def display(self, *_args: Any, **_options: Any) -> None:
            if self.total and self.total > 1e6:
                amount = f"{self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB"
                report(Progress(f"Downloading {label} · {amount}", self.n / self.total))

    return Bar

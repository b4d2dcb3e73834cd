"""A hub cache of the test's own."""

import shutil

COMMIT = "0" * 40


def cache_repo(cache, repo, files):
    """`files` is a folder, or each file's name with its bytes."""
    root = cache / f"models--{repo.replace('/', '--')}"
    (root / "refs").mkdir(parents=True)
    (root / "refs/main").write_text(COMMIT)
    snapshot = root / "snapshots" / COMMIT
    if not isinstance(files, dict):
        shutil.copytree(files, snapshot)
    for name, content in files.items() if isinstance(files, dict) else ():
        (snapshot / name).parent.mkdir(parents=True, exist_ok=True)
        (snapshot / name).write_bytes(content)
    return root


def use_cache(monkeypatch, cache):
    """For this process and its workers, with the hub itself out of reach."""
    cache.mkdir(exist_ok=True)
    for name, value in {"HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": True}.items():
        monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache / "own"))
    return cache

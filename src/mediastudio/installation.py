"""How this copy was installed, and so what to advise when a part of it is missing."""

import os
import sys
from pathlib import Path


def is_bundle() -> bool:
    return bool(getattr(sys, "frozen", False))


def torch_advice() -> str:
    """A sentence on how to get the `torch` extra."""
    if is_bundle():
        return "This bundle cannot take it: install Media Studio from its source, with that extra."
    if setup := _setup_script():
        return f"Install it with `{setup} --torch`."
    return "Install Media Studio again from its source, as `.[torch]`."


def qt_advice() -> str:
    """A sentence on how to get the system libraries that Qt needs."""
    if sys.platform != "linux":
        return "Install Media Studio again."
    if setup := _setup_script():
        return f"On Debian and Ubuntu, `{setup}` installs Qt's libraries."
    where = "README.txt in this bundle" if is_bundle() else "packaging/debian-packages.txt in the source"
    return f"Qt needs some libraries of the system, which {where} lists."


def _setup_script() -> Path | None:
    """The checkout's `scripts/setup`, if that is what made this environment."""
    script = Path(sys.prefix).parent / "scripts" / "setup"
    return script if os.name == "posix" and script.is_file() and Path(sys.prefix).name == ".venv" else None

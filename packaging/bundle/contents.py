"""What goes into the bundle that PyInstaller cannot see, and what it sees but the program never uses."""

import subprocess
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path

Entry = tuple[str, str, str]  # Its place in the bundle, its source, and its kind.

WITH_DATA = ["mediastudio_resources", "piper", "faster_whisper", "puremagic", "mammoth"]
_OTHERS_LOADED_BY_NAME = ["alembic.context", "alembic.op", "ctranslate2.specs"]
UNUSED_MODULES = [
    *("torch", "torchvision", "transformers", "diffusers", "piper.train"),
    *("tkinter", "setuptools", "pkg_resources", "readline", "curses", "pygments", "qtawesome"),
    *("PySide6.QtTest", "PySide6.QtUiTools"),
]
# Python's own, and Qt's X11 helpers, which many desktops lack. The rest must be the system's: its graphics
# drivers, fonts and sound server would not work with an older copy.
SYSTEM_LIBRARIES = [
    *(f"lib{name}.so*" for name in ("ssl", "crypto", "sqlite3", "ffi", "bz2", "lzma", "mpdec", "uuid")),
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
]
_UNUSED_FILES = [
    "*/translations/*",  # The window is in English.
    # Plugins that it never loads, and the libraries that only they need.
    *(f"*/plugins/{kind}/*" for kind in ("egldeviceintegrations", "generic", "networkinformation", "tls")),
    *(f"*/plugins/*q{name}*" for name in ("eglfs", "linuxfb", "minimal", "vkkhr", "vnc", "gtk3", "pdf")),
    *("*virtualkeyboard*", "*Qt*VirtualKeyboard*", "*Qt*Pdf*", "*Qt*EglF[sS]*"),
    *("*/libonnxruntime.*", "libonnxruntime.*"),  # For C programs. The Python module has its own copy.
    *("*.pyi", "*.pxd", "*.pyx", "*/__pycache__/*", "*/direct_url.json", "piper/train/*"),
]
# These come with 60 MB of symbols. Stripping them all would break libraries that auditwheel has patched.
_WITH_SYMBOLS = ["libpython*", "python3*/lib-dynload/*.so", "av/**/*.so", "typst/*.so"]


def modules_loaded_by_name() -> list[str]:
    """Every one of ours, since models, players and children are imported only when they are wanted."""
    package = _folder_of("mediastudio")
    files = (path.relative_to(package.parent) for path in package.rglob("*.py"))
    ours = [".".join(path.with_suffix("").parts) for path in files if "migrations" not in path.parts]
    return [*(name.removesuffix(".__init__") for name in ours), *_OTHERS_LOADED_BY_NAME]


def icon_font() -> list[tuple[str, str]]:
    """Only the one that is used. `ui/theme/icons.py` looks for it beside the package's first file."""
    package = _folder_of("qtawesome")
    fonts = [(str(path), "qtawesome/fonts") for path in package.glob("fonts/phosphor*")]
    return [(str(package / "__init__.py"), "qtawesome"), *fonts]


def needed(entries: list[Entry]) -> list[Entry]:
    return [
        entry
        for entry in entries
        if not any(fnmatch(Path(entry[0]).as_posix(), pattern) for pattern in _UNUSED_FILES)
    ]


def strip_symbols(folder: Path) -> None:
    files = [file for pattern in _WITH_SYMBOLS for file in folder.glob(pattern)]
    subprocess.run(["strip", "--strip-unneeded", *files], check=True)


def _folder_of(package: str) -> Path:
    return Path(find_spec(package).origin).parent

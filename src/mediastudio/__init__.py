"""Media Studio: make and preview pictures, video and speech. A program starts with `connect()`."""

from mediastudio import aliases

TYPE_CHECKING = False  # Importing `typing` for this would slow the start of the window.
if TYPE_CHECKING:
    from mediastudio.client import connect
    from mediastudio.errors import StudioError

__all__ = ["StudioError", "connect"]
__version__ = "0.2.0"
USER_AGENT = f"MediaStudio/{__version__}"

aliases.install()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The client loads on first use, so that importing the package stays quick."""
        import importlib

        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "mediastudio.client" if name == "connect" else "mediastudio.errors"
        return getattr(importlib.import_module(module), name)

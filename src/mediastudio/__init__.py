"""Media Studio: make and preview pictures, video and speech."""

from mediastudio import aliases

__version__ = "0.1.0"
USER_AGENT = f"MediaStudio/{__version__}"

aliases.install()

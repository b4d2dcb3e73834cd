"""Media Studio: make and preview pictures, video and speech."""

__version__ = "0.1.0"
USER_AGENT = f"MediaStudio/{__version__}"

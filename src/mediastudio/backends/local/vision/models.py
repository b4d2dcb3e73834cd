"""Which vision-language models there are. This is light enough for the window to import."""

from importlib.util import find_spec

DEFAULT_MODEL = "Qwen/Qwen3-VL-2B-Instruct"
FALLBACK_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"  # For when the default cannot be downloaded.


def is_installed() -> bool:
    """Whether the `torch` extra is."""
    return all(find_spec(name) for name in ("torch", "torchvision", "transformers"))

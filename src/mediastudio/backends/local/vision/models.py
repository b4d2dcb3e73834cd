"""Which vision-language models there are. This is light enough for the window to import."""

DEFAULT_MODEL = "Qwen/Qwen3-VL-2B-Instruct"
FALLBACK_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"  # For when the default cannot be downloaded.

"""The hub's names for the speaker and vision models. This is light enough for the window to import."""

SEGMENTATION_MODEL = "onnx-community/pyannote-segmentation-3.0"
DEFAULT_ENCODER = "Wespeaker/wespeaker-voxceleb-resnet34-LM/voxceleb_resnet34_LM.onnx"
DEFAULT_VISION_MODEL = "Qwen/Qwen3-VL-2B-Instruct"
FALLBACK_VISION_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"  # For when the default cannot be downloaded.

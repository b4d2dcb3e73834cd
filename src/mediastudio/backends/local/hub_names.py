"""The hub's names for the speaker and vision models. This is light enough for the window to import."""

SEGMENTATION_MODEL = "onnx-community/pyannote-segmentation-3.0"
SEGMENTATION_FILE = "onnx/model.onnx"
DEFAULT_ENCODER = "Wespeaker/wespeaker-voxceleb-resnet34-LM/voxceleb_resnet34_LM.onnx"
DEFAULT_VISION_MODEL = "Qwen/Qwen3-VL-2B-Instruct"
FALLBACK_VISION_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"  # For when the default cannot be downloaded.

# The sizes of their downloads, roughly.
SEGMENTATION_BYTES = 6_000_000
DEFAULT_ENCODER_BYTES = 27_000_000
VISION_MODEL_BYTES = {DEFAULT_VISION_MODEL: 4_000_000_000, FALLBACK_VISION_MODEL: 513_000_000}

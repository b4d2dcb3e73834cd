"""The speaker models on the hub. Light enough for the window to import."""

SEGMENTATION = "onnx-community/pyannote-segmentation-3.0"
DEFAULT_ENCODER = "Wespeaker/wespeaker-voxceleb-resnet34-LM/voxceleb_resnet34_LM.onnx"

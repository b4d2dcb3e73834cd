"""Opening ONNX models."""

from pathlib import Path

import onnxruntime


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Two models take turns, and the idle one's threads would spin on the cores that the other needs.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4  # What goes wrong is raised too.
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])

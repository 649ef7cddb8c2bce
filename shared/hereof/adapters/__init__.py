"""Implementations of the ports. Vendor SDKs are imported here and nowhere else."""

import os

# ONNX Runtime has usage telemetry built in, and reads this switch when it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

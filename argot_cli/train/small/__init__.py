"""The paper's small networks, trained from nothing and written as ONNX."""

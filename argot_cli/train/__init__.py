"""Training classifiers, plain or hardened. Needs PyTorch."""

from importlib.util import find_spec

from argot_cli.errors import UsageError


def require_extra(fine_tuning: bool) -> None:
    extra, writer = ("huggingface", "transformers") if fine_tuning else ("train", "onnx")
    missing = [package for package in ("torch", writer) if find_spec(package) is None]
    if missing:
        raise UsageError(
            f"training needs {' and '.join(missing)}: install Argot with its extra `{extra}` "
            f"(in a checkout, pip install '.[{extra}]')"
        )

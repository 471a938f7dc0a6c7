"""Where the shipped tables and models are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel carries share/ inside the package; a checkout keeps it beside the package.
SHARE = _PACKAGE / "share" if (_PACKAGE / "share").is_dir() else _PACKAGE.parent / "share"

"""The filter that undoes disguises. `restorer.py` is its interface, and `decoder/` explains the method."""

DEFAULT_CERTAINTY = 0.5
"""The least probability of being right at which an edit is made."""

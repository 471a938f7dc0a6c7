"""Words, edits and distance."""

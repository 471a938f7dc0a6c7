"""Readable disguises: one module a kind, and the model of the reader that judges them."""

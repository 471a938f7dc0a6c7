"""What a victim may react to in a text, and how each edit changes that."""

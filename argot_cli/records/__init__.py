"""Reading and writing records, and their schema."""

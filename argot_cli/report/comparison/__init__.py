"""Two results side by side: which shares moved, and which texts."""

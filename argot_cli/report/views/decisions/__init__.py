"""The sentences and tables that answer a question: better, worse, through what, and what now."""

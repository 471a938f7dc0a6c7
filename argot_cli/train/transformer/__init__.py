"""The user's own Hugging Face model, fine-tuned and written as transformers writes it."""

"""The search index in Chroma."""

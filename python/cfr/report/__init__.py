"""A search's result as text, JSON and files. Nothing here prints."""

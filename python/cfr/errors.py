"""The one exception that stands for a user's mistake."""


class InputError(ValueError):
    """Bad data, a bad option or a bad file. The message is one line: the cause and the remedy."""

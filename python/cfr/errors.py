"""How we tell a user of a mistake, or of a search that won't go as hoped."""


class InputError(ValueError):
    """Bad data, a bad option or a bad file. The message is one line: the cause and the remedy."""


class SearchWarning(UserWarning):
    """What a user should know before a search is over."""

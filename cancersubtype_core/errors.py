"""The errors that a caller is meant to catch."""


class InputError(ValueError):
    """Something the user can put right. The text says what was found and what to try."""

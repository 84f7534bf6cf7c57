"""The one exception for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message says what is wrong, where, and what to do."""

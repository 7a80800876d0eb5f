"""The error that bad input raises."""


class InputError(ValueError):
    """A colour, description or file cannot be used. The message names it and the cause."""

"""The error that bad input raises."""


class InputError(ValueError):
    """An image, set-up or device cannot be used. The message names it and the cause."""

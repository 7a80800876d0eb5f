"""The error that bad input raises."""


class InputError(ValueError):
    """An image, set-up or device cannot be used. The message names it and the cause."""


class PerceiverError(InputError):
    """The perceiver cannot work on any picture: an extra or a model is missing."""

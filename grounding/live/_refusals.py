"""Why a well-formed request cannot be met. The server gives each kind its own status."""

from grounding._errors import InputError


class NotNow(InputError):
    """The session is in no state to do this."""


class NotStored(InputError):
    """The recording could not be written, so what was asked for has not been done."""

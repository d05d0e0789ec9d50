"""`InputError`, the exception for input that the user can correct."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show as it is."""

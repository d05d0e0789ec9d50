"""The one exception that means "the user can fix this"."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and is fit to show as it is."""

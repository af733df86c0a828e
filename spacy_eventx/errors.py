class DataError(ValueError):
    """Input that cannot be used. The message names the place and the cause."""


class DataWarning(UserWarning):
    """Input that is valid, but of which some part will not be used."""

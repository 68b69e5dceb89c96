"""The exception for invalid input."""


class InputError(ValueError):
    """Input that cannot be used. The message names the location, the cause and the remedy.

    >>> import wellknit as wk
    >>> try:
    ...     wk.wcc([(0, 1)], [0, 0], min_size=0)
    ... except InputError as error:
    ...     print(error)
    the minimum size must be 1 or more, not 0
    """

"""Option names in messages: `header=True` for a Python caller, `--header` on the command line."""

import shlex
from contextvars import ContextVar

IS_COMMAND_LINE = ContextVar("IS_COMMAND_LINE", default=False)


def format_option(parameter: str, value: object = None, flag: str | None = None) -> str:
    """Format `parameter`, with `value` unless that is None, as the caller would type it.

    `flag` is the command-line spelling, where that does not follow from the parameter's name.

    >>> format_option("columns", (2, 3))
    'columns=(2, 3)'
    >>> with IS_COMMAND_LINE.set(True):
    ...     format_option("columns", (2, 3)), format_option("header", False)
    ('--columns 2,3', '--no-header')
    """
    if not IS_COMMAND_LINE.get():
        return f"{parameter}={'...' if value is None else repr(value)}"
    flag = flag or f"--{'no-' * (value is False)}{parameter.replace('_', '-')}"
    if value is None or isinstance(value, bool):
        return flag
    text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
    return f"{flag} {shlex.quote(text)}"

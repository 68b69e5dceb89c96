"""Options that several commands share. Each is a decorator."""

import click

from ..connectivity.threshold import DEFAULT_THRESHOLD
from ..runtime.seeds import MAX_SEED
from ..runtime.threads import MAX_THREADS

seed = click.option(
    "--seed", type=click.IntRange(0, MAX_SEED), default=0, help="One seed gives one result."
)
threads = click.option(
    "--threads", type=click.IntRange(1, MAX_THREADS), help="Threads to use.  [default: all cores]"
)
threshold = click.option(
    "--threshold",
    metavar="EXPR",
    default=DEFAULT_THRESHOLD,
    help="A cluster of n nodes is well connected if its minimum cut is above this.",
)
header = click.option(
    "--header/--no-header", default=None, help="Whether the first row names columns."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON.")

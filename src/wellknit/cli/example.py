"""wellknit example"""

from pathlib import Path

import click
import pandas as pd

from ..io.writing.tables import write_table
from . import files

EXAMPLES = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("examples/*.csv"))}


@click.command()
@click.argument("name", type=click.Choice(list(EXAMPLES)), metavar="NAME")
@click.option("-o", "--output", type=files.TABLE, required=True, help="The table to write.")
def command(name: str, output: Path) -> None:
    """Write the bundled example NAME to a file.

    \b
    karate           friendships in a karate club (Zachary 1977)
    karate_weighted  the same network, with weights
    karate_clubs     its two factions, as a clustering
    karate_members   the same factions, as metadata
    les_miserables   co-occurring characters of the novel (Knuth 1993)
    southern_women   a two-mode network of women and events (Davis et al. 1941)
    """
    write_table(pd.read_csv(EXAMPLES[name]), output)

from pathlib import Path

from wellknit_study.figures.registry import write_outputs
from wellknit_study.logs import redirect_output

redirect_output(snakemake.log[0])
write_outputs(Path(snakemake.input.tables[0]).parent, snakemake.output)

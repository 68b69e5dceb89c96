from pathlib import Path

from wellknit_study.claims import EXPERIMENTS, write_claims
from wellknit_study.logs import redirect_output

redirect_output(snakemake.log[0])
gathered = {name: Path(snakemake.input[name][0]).parent for name in EXPERIMENTS}
write_claims(gathered, Path(snakemake.output[0]).with_suffix(""))

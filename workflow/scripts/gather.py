from pathlib import Path

from wellknit_study.columns import COLUMNS
from wellknit_study.logs import redirect_output
from wellknit_study.pipeline.study import Study
from wellknit_study.pipeline.tables import Tables, hash_table_inputs, write_table

redirect_output(snakemake.log[0])
study = Study(snakemake.config)
experiment = study.experiments[snakemake.wildcards.experiment]
tables = Tables(study, experiment)
for name in COLUMNS:
    write_table(name, getattr(tables, f"gather_{name}")(), snakemake.output[name])
Path(snakemake.output.checksum).write_text(hash_table_inputs(study, experiment))

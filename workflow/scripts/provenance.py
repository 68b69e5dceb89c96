from wellknit_study.figures.provenance import write_provenance
from wellknit_study.logs import redirect_output

redirect_output(snakemake.log[0])
write_provenance(snakemake.input, snakemake.output[0])

from wellknit_study.pipeline.staleness import find_stale_jobs
from wellknit_study.pipeline.status import format_status_table, format_warnings
from wellknit_study.pipeline.study import Study

study = Study(snakemake.config)
print(*format_status_table(study, find_stale_jobs(study)), *format_warnings(study), sep="\n")

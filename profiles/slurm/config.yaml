# The limits on time, memory and cores are in config/config.yaml. See docs/slurm.md.
executor: cluster-generic
cluster-generic-submit-cmd: python -Pm wellknit_study.pipeline.slurm submit
cluster-generic-status-cmd: python -Pm wellknit_study.pipeline.slurm status
cluster-generic-cancel-cmd: wellknit-scancel
seconds-between-status-checks: 30
jobs: 100
local-cores: 2 # downloads, tiny networks and summaries share the login node
retries: 5 # two larger requests for each of time and memory, and one to record the limit
keep-going: true
rerun-incomplete: true
latency-wait: 60
scheduler: greedy
default-resources:
  runtime: 60
  mem_mb: 4000
  # slurm_account: my-account
  # slurm_partition: my-partition
  # slurm_extra: "'--qos=long'"

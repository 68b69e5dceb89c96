# The run of Experiment 6 that docs/reproduction.md reports.
# The sheet says where each network is published, and where to put its edge list and its labels.

results: results/labelled
engine: native
targets: [exp6]
network_sheet: config/labelled.tsv
synthetic_sheet: null

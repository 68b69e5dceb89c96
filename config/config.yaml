# The paper's study. Another file (--configfile) or --config KEY=VALUE changes only the keys it names.

results: results/paper
# What a run makes when it is given no target. An experiment without networks is left out.
targets: [exp1, exp2, exp3, exp4, description_length, claims, exp5, exp6, overlap, likelihood]
engine: graph-tool # as published; native runs the same study fast
effort: 1 # scales the native search and auto; graph-tool keeps the best of this many runs
threshold: 1log_10(n) # a cluster is well connected if its minimum cut is above this
seed: 1
replicates: 1 # with seeds seed, seed + 1, ...

# The limits on any one job, as in the paper. Reaching one is a result, not an error.
limit_minutes: 4320 # 72 hours
limit_memory_mb: 256000
limit_cores: 16
tiny_nodes: 2000 # networks that a sheet lists as this small do not go through the cluster's queue

network_sheet: config/networks.tsv
# Add a network with one line, such as
#   mine: data/my_edges.csv
# config/lab.yaml shows how to give its ground truth, weights and direction.
networks: {}
downloads: results/downloads
mirror: null # a directory to read instead of any download

# Your own methods; see docs/workflow.md. For example:
#   mine: {command: "python mine.py {edges} {output} --seed {seed}"}
#   published: {clustering: "data/{network}.clusters.csv"}
methods: {}

synthetic_sheet: config/synthetic.tsv
generator_seed: 1
reccs_version: 1
# Synthetic networks are regenerated, unless their kind is given files here, such as
#   lfr:
#     edges: data/{base}_{clustering}_lfr/network.dat
#     truth: data/{base}_{clustering}_lfr/community.dat
published: {}

# Narrow a run to some networks or methods. Its tables and figures get their own directory.
only_networks: []
only_methods: []

overlap: # two sources of networks, small enough to draw
  network: networkx:les_miserables # gets link communities
  two_mode: networkx:davis_southern_women # is projected onto its first side

likelihood: # the block model to sample and then estimate
  sizes: [10, 10]
  p_in: 0.7
  p_out: 0.05
  replicates: 1000 # of the bootstrap

experiments:
  exp1: # connectivity of SBM clusters; the paper keeps real bipartite networks for this alone
    networks: [real]
    runs: [sbm, sbm+cc]
  exp2: # the treatments on real networks
    networks: [real]
    runs: [sbm, sbm+cc, sbm+wcc, sbm+cm]
  exp3: # accuracy on synthetic networks
    networks: [lfr, reccs]
    runs: [
      sbm, sbm+cc, sbm+wcc, sbm+cm,
      leiden-cpm@0.001, leiden-cpm@0.001+wcc, leiden-cpm@0.001+cm,
      leiden-mod, leiden-mod+wcc, leiden-mod+cm,
    ]
  exp4: # running times
    networks: [real]
    runs: [sbm, sbm+cc, sbm+wcc]
  description_length: # why SBMs disconnect
    networks: [real]
    runs: [sbm]
  exp5: # beyond the paper: which method to use
    networks: [lfr, reccs, ec-sbm]
    engine: native # whatever the study's, since graph-tool has no connected search
    replicates: 3 # at least
    runs: [
      auto+wcc, auto-communities, # the default method's clusters, and its communities
      sbm, sbm+wcc,
      sbm-connected, sbm-connected+wcc,
      sbm-nested, sbm-nested+wcc,
      leiden-cpm@0.001, leiden-cpm@0.001+wcc,
      leiden-mod, leiden-mod+wcc,
      infomap, infomap+wcc,
    ]
  exp6: # beyond the paper: real networks as they are, with their weights and direction
    networks: [labelled] # the real networks that have a ground truth
    engine: native
    replicates: 3
    runs: [auto+wcc, auto-communities, sbm, sbm+wcc, sbm-nested, leiden-mod, infomap]

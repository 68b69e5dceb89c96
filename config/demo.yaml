# The whole study, offline and in minutes, on networks that ship with the installed packages.

results: results/demo
engine: native
tiny_nodes: 3000

network_sheet: null
networks: # without graph-tool, its networks are marked unavailable and the rest go ahead
  les_miserables: networkx:les_miserables
  southern_women: networkx:davis_southern_women
  polblogs: graph-tool:polblogs
  netscience: graph-tool:netscience
  power: graph-tool:power

synthetic_sheet: config/demo_synthetic.tsv

experiments:
  exp5:
    replicates: 1
  exp6: # none of these networks has a ground truth
    networks: [real]
    replicates: 1
    runs: [auto+wcc, auto-communities, sbm+wcc, leiden-mod]

# A study of your own networks. Copy this file, and put your networks instead of these two.

results: results/lab
engine: native
targets: [exp1, exp6] # how well connected the SBM's clusters are; the methods side by side
network_sheet: null # none of the paper's networks
synthetic_sheet: null

networks:
  women: networkx:davis_southern_women # a path or a URL will do
  club:
    source: config/karate.csv
    truth: config/karate_clubs.csv
    missing: unlabelled # nodes that the truth leaves out are not scored; or: outliers
    # weights: strength   # a column or attribute; `weight` is used by default, and false uses none
    # directed: true      # an edge list cannot say so itself

# methods: # run beside the built-in ones in exp6
#   mine: {command: "python mine.py {edges} {output} --seed {seed}"}

experiments:
  exp6:
    networks: [real] # with a ground truth or without

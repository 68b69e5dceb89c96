# The study's environment. `make env` builds it and installs wellknit into it.
# conda-forge supplies only what PyPI cannot; pip installs the rest.
name: wellknit
channels:
  - conda-forge  # without `nodefaults`, which conda 26.7 tries to fetch as a channel
dependencies:
  - python=3.14
  - graph-tool-base=2.98
  - immutables  # Snakemake needs it, and PyPI has no wheel for Python 3.14
  - pip

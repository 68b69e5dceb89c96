usage:
  mandatory-flags:
    desc: Install the same release of wellknit with its `workflow` extra first; see config/README.md.
    flags: --profile profiles/local
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true

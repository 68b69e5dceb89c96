# What the report opens with: the paper's claims beside this run's values, then seeds and versions.


report: "../report/workflow.rst"


PAPER_EXPERIMENTS = ["exp1", "exp2", "exp3", "exp4", "description_length"]


rule claims:
    input:
        **{experiment: get_gathered_tables(experiment) for experiment in PAPER_EXPERIMENTS},
        code=PLOTTING_CODE,
    output:
        [
            report(f"{SUMMARY}/claims.{suffix}", caption="../report/claims.rst", category="Claims")
            for suffix in ["html", "csv", "md"]
        ],
    log:
        f"{LOGS}/claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/claims.py"


rule provenance:
    input:
        [gathered(experiment.name, "provenance") for experiment in STUDY.selected],
    output:
        report(f"{SUMMARY}/provenance.html", category="Seeds and versions"),
    log:
        f"{LOGS}/provenance.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/provenance.py"

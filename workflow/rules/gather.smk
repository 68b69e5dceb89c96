# From per-network records to each experiment's tidy tables, and the status of the study.


rule gather:
    input:
        get_experiment_files,
    output:
        **{table: gathered("{experiment}", table) for table in COLUMNS},
        checksum=f"{SUMMARY}/gathered/{{experiment}}/inputs.sha256",
    log:
        f"{LOGS}/gather_{{experiment}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/gather.py"


rule tables:
    input:
        [gathered(experiment.name, "runs") for experiment in STUDY.selected],
    localrule: True


rule status:
    log:
        f"{LOGS}/status.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/status.py"

# Stochastic block models and the other methods, the treatments, and their evaluation.
#
# Jobs of earlier releases have no `checksums` output. So Snakemake has incomplete metadata for them,
# and does not rerun them for having had other inputs or another command.


rule fit:
    input:
        network=f"{RESULTS}/networks/{{network}}/network.json",
        edges=f"{RESULTS}/networks/{{network}}/edges.csv.gz",
        stale=force_if_stale("fit"),
    output:
        record=f"{RESULTS}/fits/{{network}}/seed-{{seed}}/{{variant}}.json",
        checksums=f"{RESULTS}/fits/{{network}}/seed-{{seed}}/{{variant}}.inputs",
        clustering=f"{RESULTS}/fits/{{network}}/seed-{{seed}}/{{variant}}.csv.gz",
    log:
        f"{RESULTS}/logs/fits/{{network}}/seed-{{seed}}/{{variant}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/fits/{{network}}/seed-{{seed}}/{{variant}}.tsv"
    conda:
        ENVIRONMENT
    threads: REQUESTS["fit"].get_threads
    resources:
        runtime=REQUESTS["fit"].get_runtime,
        mem_mb=REQUESTS["fit"].get_memory_mb,
    params:
        command=create_command("fit", "fit"),
    shell:
        "{params.command} &> {log:q}"


rule treat:
    input:
        unpack(get_fit_files),
        network=f"{RESULTS}/networks/{{network}}/network.json",
        edges=f"{RESULTS}/networks/{{network}}/edges.csv.gz",
        truth=get_truth_files,
        stale=force_if_stale("treat"),
    output:
        record=f"{RESULTS}/clusterings/{{network}}/seed-{{seed}}/{{variant}}+{{treatment}}.json",
        checksums=f"{RESULTS}/clusterings/{{network}}/seed-{{seed}}/{{variant}}+{{treatment}}.inputs",
        clustering=f"{RESULTS}/clusterings/{{network}}/seed-{{seed}}/{{variant}}+{{treatment}}.csv.gz",
    log:
        f"{RESULTS}/logs/clusterings/{{network}}/seed-{{seed}}/{{variant}}+{{treatment}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/clusterings/{{network}}/seed-{{seed}}/{{variant}}+{{treatment}}.tsv"
    conda:
        ENVIRONMENT
    threads: REQUESTS["treat"].get_threads
    resources:
        runtime=REQUESTS["treat"].get_runtime,
        mem_mb=REQUESTS["treat"].get_memory_mb,
    params:
        command=create_command("treat", "treat"),
    shell:
        "{params.command} &> {log:q}"


rule decompose:
    input:
        unpack(get_fit_files),
        network=f"{RESULTS}/networks/{{network}}/network.json",
        edges=f"{RESULTS}/networks/{{network}}/edges.csv.gz",
        stale=force_if_stale("decompose"),
    output:
        record=f"{RESULTS}/description_lengths/{{network}}/seed-{{seed}}/{{variant}}.json",
        checksums=f"{RESULTS}/description_lengths/{{network}}/seed-{{seed}}/{{variant}}.inputs",
    log:
        f"{RESULTS}/logs/description_lengths/{{network}}/seed-{{seed}}/{{variant}}.log",
    conda:
        ENVIRONMENT
    resources:
        runtime=REQUESTS["decompose"].get_runtime,
        mem_mb=REQUESTS["decompose"].get_memory_mb,
    params:
        command=create_command("decompose", "decompose"),
    shell:
        "{params.command} &> {log:q}"

# Networks: real ones from their sources, synthetic ones from published files or regenerated.


rule download:
    input:
        stale=force_if_stale("download"),
    output:
        record=f"{RESULTS}/networks/{{network}}/download.json",
        checksums=f"{RESULTS}/networks/{{network}}/download.inputs",
    log:
        f"{RESULTS}/logs/networks/{{network}}/download.log",
    localrule: True  # compute nodes are often offline
    conda:
        ENVIRONMENT
    params:
        command=create_command("download", "download"),
    shell:
        "{params.command} &> {log:q}"


rule prepare:
    input:
        download=get_download_records,
        files=get_local_files,
        stale=force_if_stale("network"),
    output:
        record=f"{RESULTS}/networks/{{network}}/network.json",
        checksums=f"{RESULTS}/networks/{{network}}/network.inputs",
        edges=f"{RESULTS}/networks/{{network}}/edges.csv.gz",
        truth=f"{RESULTS}/networks/{{network}}/truth.csv.gz",
    log:
        f"{RESULTS}/logs/networks/{{network}}/network.log",
    wildcard_constraints:
        network=match_networks(lambda entry: entry.source),
    conda:
        ENVIRONMENT
    resources:
        runtime=REQUESTS["network"].get_runtime,
        mem_mb=REQUESTS["network"].get_memory_mb,
    params:
        command=create_command("prepare", "network"),
    shell:
        "{params.command} &> {log:q}"


use rule prepare as generate with:
    input:
        unpack(get_base_files),
        stale=force_if_stale("network"),
    wildcard_constraints:
        network=match_networks(lambda entry: not entry.source),
    params:
        command=create_command("generate", "network"),

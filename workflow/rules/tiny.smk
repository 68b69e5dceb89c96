# Jobs on tiny networks take seconds, so they run where Snakemake runs and skip the queue.

TINY = match_networks(is_tiny)


use rule prepare as prepare_tiny with:
    wildcard_constraints:
        network=match_networks(lambda entry: entry.source and is_tiny(entry)),
    localrule: True


use rule fit as fit_tiny with:
    wildcard_constraints:
        network=TINY,
    localrule: True


use rule treat as treat_tiny with:
    wildcard_constraints:
        network=TINY,
    localrule: True


use rule decompose as decompose_tiny with:
    wildcard_constraints:
        network=TINY,
    localrule: True


ruleorder: prepare_tiny > prepare
ruleorder: fit_tiny > fit
ruleorder: treat_tiny > treat
ruleorder: decompose_tiny > decompose

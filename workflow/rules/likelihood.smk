# Block-model likelihood: sample a network, then recover the probabilities that made it.


rule likelihood:
    input:
        force_likelihood_if_changed,
    output:
        checksum=f"{SUMMARY}/likelihood/inputs.sha256",
        edges=f"{SUMMARY}/likelihood/edges.csv",
        blocks=f"{SUMMARY}/likelihood/blocks.csv",
        estimates=f"{SUMMARY}/likelihood/estimates.csv",
        matrix=f"{SUMMARY}/likelihood/matrix.csv",
        surface=f"{SUMMARY}/likelihood/surface.csv",
        resample=f"{SUMMARY}/likelihood/resample.csv",
        bootstrap=f"{SUMMARY}/likelihood/bootstrap.csv",
        surface_figure=report(
            f"{SUMMARY}/likelihood/surface.png",
            caption="../report/likelihood.rst",
            category="Block-model likelihood",
        ),
        resample_figure=report(
            f"{SUMMARY}/likelihood/resample.png",
            caption="../report/resample.rst",
            category="Block-model likelihood",
        ),
    log:
        f"{LOGS}/likelihood.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **config["likelihood"],
        seed=config["seed"],
        checksum=LIKELIHOOD_CHECKSUM,
    script:
        "../scripts/likelihood.py"

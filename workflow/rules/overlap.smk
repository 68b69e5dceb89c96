# Overlapping communities: the link communities of one small network, and the projection of another.


rule overlap:
    input:
        force_overlap_if_changed,
    output:
        checksum=f"{SUMMARY}/overlap/inputs.sha256",
        links=f"{SUMMARY}/overlap/links.csv",
        memberships=f"{SUMMARY}/overlap/memberships.csv",
        density=f"{SUMMARY}/overlap/density.csv",
        summary=f"{SUMMARY}/overlap/summary.csv",
        projection=f"{SUMMARY}/overlap/projection.csv",
        links_figure=report(
            f"{SUMMARY}/overlap/links.png",
            caption="../report/links.rst",
            category="Overlapping communities",
        ),
        projection_figure=report(
            f"{SUMMARY}/overlap/projection.png",
            caption="../report/projection.rst",
            category="Overlapping communities",
        ),
    log:
        f"{LOGS}/overlap.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **config["overlap"],
        mirror=config["mirror"],
        checksum=hash_overlap_inputs,
    script:
        "../scripts/overlap.py"

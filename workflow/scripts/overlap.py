from pathlib import Path

import pandas as pd

import wellknit as wk
from wellknit.sources import fetch_network
from wellknit_study.logs import redirect_output

redirect_output(snakemake.log[0])
settings, output = snakemake.params, snakemake.output
mirror = Path(settings.mirror) if settings.mirror else None
network, two_mode = (
    fetch_network(source, cache=Path(snakemake.config["downloads"]), mirror=mirror, plain=True)
    for source in (settings.network, settings.two_mode)
)
wk.check_drawable(network)
wk.check_drawable(two_mode)

communities = wk.link_communities(network, threads=snakemake.threads)
wk.write_table(communities.to_frame(), output.links)
wk.write_table(communities.memberships(), output.memberships)
wk.write_table(communities.curve(), output.density)
wk.write_table(pd.DataFrame([communities.summary()]), output.summary)
wk.save_figure(wk.draw_links(communities), output.links_figure)

projection = wk.project(two_mode)
wk.write_table(projection.to_frame(), output.projection)
wk.save_figure(wk.draw_projection(projection), output.projection_figure)
Path(output.checksum).write_text(settings.checksum)

from pathlib import Path

import wellknit as wk
from wellknit_study.logs import redirect_output

redirect_output(snakemake.log[0])
settings, output = snakemake.params, snakemake.output
truth = (settings.p_in, settings.p_out)
generated = wk.sample_sbm(settings.sizes, truth, seed=settings.seed)
network, blocks = generated.network, generated.truth
wk.check_drawable(network)
wk.write_network(network, output.edges)
wk.write_clustering(blocks, output.blocks)

estimate = wk.estimate_planted(network, blocks)
surface = estimate.surface()
wk.write_table(estimate.to_frame().assign(truth=truth), output.estimates)
wk.write_table(wk.estimate_matrix(network, blocks).to_frame(), output.matrix)
wk.write_table(surface, output.surface)
wk.save_figure(wk.plot_likelihood(surface, truth), output.surface_figure)

seed = settings.seed
wk.write_network(estimate.sample(seed).network, output.resample)
wk.write_table(wk.bootstrap(estimate, replicates=settings.replicates, seed=seed), output.bootstrap)
wk.save_figure(wk.draw_resample(estimate, seed=seed), output.resample_figure)
Path(output.checksum).write_text(settings.checksum)

"""The description length of each partition of a report, under each block model."""

from contextlib import suppress
from functools import partial

import numpy as np

from ..core.clustering import Clustering
from ..runtime.errors import InputError
from ..sbm.scoring import description_length
from ..sbm.weights import create_model_input
from .data import ReportData, get_partition_key


def tabulate_description_lengths(
    data: ReportData, weight_model: str
) -> dict[str, dict[str, float]]:
    """For each model that supports the network, the description length of each partition."""
    network, levels = data.clusters.network, data.levels
    score = partial(description_length, network, weight_model=weight_model)
    candidates = {
        "Clusters": data.clusters,
        "Before treatment": data.untreated,
        "Communities": data.communities,
        "One group": Clustering(network, np.zeros(network.node_count, np.int32)),
    }
    partitions = {heading: groups for heading, groups in candidates.items() if groups}

    def score_partitions(model: str) -> dict[str, float]:
        return {heading: score(groups, model).total for heading, groups in partitions.items()}

    table = {
        "Degree-corrected": score_partitions("dc"),
        "Not degree-corrected": score_partitions("ndc"),
    }
    if create_model_input(network, weight_model).supports_planted_partition:
        table["Planted partition"] = score_partitions("pp")
    if len(levels) > 1:
        finest = get_partition_key(levels[0])
        headings = [
            name for name, groups in partitions.items() if get_partition_key(groups) == finest
        ]
        with suppress(InputError):  # levels that do not nest can be drawn, but not scored
            table["Nested, with the levels"] = dict.fromkeys(
                headings, score(levels, "nested").total
            )
    return {model: lengths for model, lengths in table.items() if lengths}

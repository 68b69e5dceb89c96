"""The network of features.py in other formats. Only the files that a run needs are written."""

import zipfile
from pathlib import Path

import numpy as np
from feature_inputs import Inputs

import wellknit as wk

GEXF = '<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph defaultedgetype="undirected">'
SHEET_ROWS = 1_000_000
LEVEL_RATIO = 30  # groups of one level in each of the next


def make_edge_frame(inputs: Inputs):
    import pandas as pd

    return pd.DataFrame(inputs.edges, columns=["source", "target"])


def format_neighbour_rows(inputs: Inputs, first_id: int) -> list[str]:
    rows = np.split(inputs.network.indices + first_id, inputs.network.indptr[1:-1])
    return [" ".join(map(str, row)) for row in rows]


def write_lines(path: Path, lines) -> None:
    path.write_text("".join(f"{line}\n" for line in lines))


def write_gexf(inputs: Inputs, path: Path) -> None:
    nodes = (f'<node id="{v}" label="{v}"/>' for v in range(inputs.node_count))
    edges = (f'<edge source="{u}" target="{v}"/>' for u, v in inputs.edges.tolist())
    write_lines(
        path, [GEXF, "<nodes>", *nodes, "</nodes><edges>", *edges, "</edges></graph></gexf>"]
    )


def write_matrix(inputs: Inputs, path: Path) -> None:
    header = ["%%MatrixMarket matrix coordinate pattern symmetric"]
    header.append(f"{inputs.node_count} {inputs.node_count} {len(inputs.edges)}")
    write_lines(path, [*header, *(f"{v + 1} {u + 1}" for u, v in inputs.edges.tolist())])


def write_zip(inputs: Inputs, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(inputs.directory / "edges.csv", "edges.csv")


def write_levels(inputs: Inputs, path: Path) -> None:
    groups = (inputs.truth.membership // LEVEL_RATIO**depth for depth in range(3))
    wk.write_levels([wk.Clustering.from_ids(inputs.network, ids) for ids in groups], path)


def write_metadata(inputs: Inputs, path: Path) -> None:
    rng, table = np.random.default_rng(0), inputs.truth.to_frame()[["node_id"]]
    kinds = np.char.add("kind", (inputs.truth.membership % 20).astype(str))
    table.assign(kind=kinds, age=rng.normal(40, 9, len(table))).to_csv(path, index=False)


def add_label_prefix(table):
    return "node " + table.astype(str)


def make_weighted_frame(inputs: Inputs, draw):
    return make_edge_frame(inputs).assign(weight=draw(np.random.default_rng(0), len(inputs.edges)))


TABLES = {
    "named.csv": lambda inputs: add_label_prefix(make_edge_frame(inputs)),
    "named_truth.csv": lambda inputs: add_label_prefix(inputs.truth.to_frame()),
    "counts.csv": lambda inputs: make_weighted_frame(inputs, lambda rng, n: rng.geometric(0.3, n)),
    "real_weights.csv": lambda inputs: make_weighted_frame(
        inputs, lambda rng, n: rng.lognormal(size=n)
    ),
    "types.csv": lambda inputs: inputs.truth.to_frame().assign(
        cluster_id=np.arange(inputs.node_count) % 2
    ),
    "edges.csv.gz": make_edge_frame,
}
WRITERS = {
    **{
        name: lambda inputs, path, make=make: make(inputs).to_csv(path, index=False)
        for name, make in TABLES.items()
    },
    "edges.parquet": lambda inputs, path: make_edge_frame(inputs).to_parquet(path),
    "edges.xlsx": lambda inputs, path: wk.write_network(inputs.edges[:SHEET_ROWS], path),
    "edges.zip": write_zip,
    "edges.graphml": lambda inputs, path: wk.write_network(inputs.network, path),
    "edges.gexf": write_gexf,
    "edges.gml": lambda inputs, path: inputs.igraph_graph.write_gml(str(path)),
    "edges.net": lambda inputs, path: inputs.igraph_graph.write_pajek(str(path)),
    "edges.mtx": write_matrix,
    "edges.sif": lambda inputs, path: np.savetxt(path, inputs.edges, "%d\tpp\t%d"),
    "edges.adjlist": lambda inputs, path: write_lines(
        path, (f"{v} {line}" for v, line in enumerate(format_neighbour_rows(inputs, 0)))
    ),
    "edges.graph": lambda inputs, path: write_lines(
        path, [f"{inputs.node_count} {len(inputs.edges)}", *format_neighbour_rows(inputs, 1)]
    ),
    "truth.cmty.txt": lambda inputs, path: write_lines(
        path, map("\t".join, inputs.truth.to_sets())
    ),
    "levels.csv": write_levels,
    "metadata.csv": write_metadata,
}


def write_files(directory_name: str, *names: str) -> None:
    inputs = Inputs(Path(directory_name))
    for name in names:
        WRITERS[name](inputs, inputs.directory / name)

"""What features.py times. A function's parameters name attributes of feature_inputs.Inputs."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field

import numpy as np
from feature_inputs import make_lfr_parameters, make_planted_parameters

import wellknit as wk

type Call = Callable[..., object]
CLUSTERED = "edges.csv clusters.csv"
CPM_RESOLUTION = 0.01
LIBRARIES = {"nx": "networkx", "nk": "networkit", "pd": "pandas, the table alone"}


@dataclass(frozen=True)
class Program:
    """A peer outside this environment. It runs if the option of features.py names its path."""

    option: str
    arguments: str
    times_itself: bool = False  # and prints its `seconds`; otherwise the whole process counts


@dataclass(frozen=True)
class Feature:
    """The command may be a function of the number of nodes."""

    command: str | Callable[[int], str] | None
    python: Call | None
    peers: dict[str, Call | Program] = field(default_factory=dict)
    files: tuple[str, ...] = ()  # those of feature_files.py that it needs

    def build_arguments(self, node_count: int) -> list[str]:
        return (self.command(node_count) if callable(self.command) else self.command).split()


def make_method_feature(name: str, **peers: Call) -> Feature:
    """Every implementation starts from one array of edges, and builds its own graph."""
    return Feature(
        f"wellknit cluster edges.csv -o out.csv --method {name} --treat none",
        lambda edges: wk.cluster(edges, name, treatment="none"),
        peers,
    )


def make_sbm_feature(name: str) -> Feature:
    peer = wk.Method(name, engine="graph-tool")
    return make_method_feature(name, **{"graph-tool": lambda warm_gt, edges: peer.run(edges)})


def make_treatment_feature(name: str, **peers: Call | Program) -> Feature:
    return Feature(
        f"wellknit treat {CLUSTERED} -o out.csv --treat {name}"
        + " --method leiden-cpm" * (name == "cm"),
        lambda network, clusters: wk.treat(network, clusters, name, method="leiden-cpm"),
        peers,
    )


def make_read_feature(
    file: str, clustering: str = "truth.csv", **peers: Callable[..., object]
) -> Feature:
    """A peer is given its library, by the name in Inputs, and the path."""

    def bind_reader(library: str, read: Call) -> Call:
        return lambda inputs: read(getattr(inputs, library), str(inputs.directory / file))

    return Feature(
        f"wellknit treat {file} {clustering} --skip-unknown --treat none -o out.csv",
        lambda directory: wk.read_network(directory / file),
        {LIBRARIES.get(name, name): bind_reader(name, read) for name, read in peers.items()},
        (file,) if clustering == "truth.csv" else (file, clustering),
    )


def make_write_feature(suffix: str, **peers: Call) -> Feature:
    return Feature(
        f"wellknit treat {CLUSTERED} --treat none -o out.{suffix}",
        lambda clusters, directory: wk.write_clustering(clusters, directory / f"out.{suffix}"),
        peers,
    )


def make_fit_feature(file: str, options: str, python: Call, *files: str) -> Feature:
    command = f"wellknit cluster {file} -o out.csv --treat none --method sbm {options}"
    return Feature(command, python, files=files)


def make_reference_peer(mode: str) -> dict[str, Program]:
    files = "--edgelist edges.csv --existing-clustering clusters.csv --output-file out.csv"
    return {"constrained-clustering": Program("authors", f"{mode} {files} --log-file out.log")}


def make_igraph_leiden(objective: str, resolution: float) -> Call:
    return lambda igraph, node_count, edges: (
        igraph.Graph(node_count, edges)
        .community_leiden(objective, resolution=resolution)
        .membership
    )


def run_networkit_leiden(nk, node_count, edges):
    graph = nk.GraphFromCoo(tuple(np.ascontiguousarray(edges.T, np.uint64)), node_count)
    nk.community.ParallelLeiden(graph).run().getPartition().getVector()


def run_infomap(edges):
    import infomap

    infomap.run(edges, two_level=True).modules()


def run_scipy_components(edges, clusters, node_count):
    from scipy.sparse import coo_array, csgraph

    internal = edges[clusters.membership[edges[:, 0]] == clusters.membership[edges[:, 1]]]
    matrix = coo_array((np.ones(len(internal), bool), internal.T), shape=(node_count, node_count))
    csgraph.connected_components(matrix, directed=False)


def run_igraph_cuts(igraph, igraph_graph, clusters):
    for cluster in igraph.VertexClustering(igraph_graph, clusters.membership.tolist()).subgraphs():
        cluster.mincut_value()


def run_viecut_cuts(network, clusters):
    from chszlablib import Decomposition, Graph

    for members in np.split(np.argsort(clusters.membership), np.cumsum(clusters.sizes)[:-1]):
        cluster = network.subgraph(members)
        Decomposition.mincut(Graph.from_csr(cluster.indptr, cluster.indices), algorithm="exact")


def compute_scores_without_agri(gt, clusters, truth):
    from sklearn import metrics

    metrics.normalized_mutual_info_score(truth.membership, clusters.membership)
    metrics.adjusted_rand_score(truth.membership, clusters.membership)
    gt.reduced_mutual_information(truth.membership, clusters.membership, norm=True)


def run_graph_tool_entropy(warm_gt, gt_graph, clusters):
    warm_gt.BlockState(gt_graph, b=gt_graph.new_vp("int", clusters.membership)).entropy()


def build_lfr_command(node_count: int) -> str:
    options = (
        f"--{key.replace('_', '-')} {x}"
        for key, x in asdict(make_lfr_parameters(node_count)).items()
    )
    return f"wellknit generate lfr -o out.csv {' '.join(options)}"


def run_networkit_lfr(nk, node_count):
    parameters, generator = make_lfr_parameters(node_count), nk.generators.LFRGenerator(node_count)
    generator.generatePowerlawDegreeSequence(
        parameters.mean_degree, parameters.max_degree, -parameters.tau1
    )
    generator.generatePowerlawCommunitySizeSequence(
        parameters.min_size, parameters.max_size, -parameters.tau2
    )
    generator.setMu(parameters.mu)
    generator.generate()


def build_sbm_command(node_count: int) -> str:
    sizes, p_in, p_out = make_planted_parameters(node_count)
    size_list = ",".join(map(str, sizes))
    return f"wellknit generate sbm -o out.csv --sizes {size_list} --p-in {p_in} --p-out {p_out}"


def run_igraph_sbm(igraph, node_count):
    sizes, p_in, p_out = make_planted_parameters(node_count)
    igraph.Graph.SBM(np.where(np.eye(len(sizes)), p_in, p_out).tolist(), sizes)


def run_graph_tool_sampler(gt, edges, network, truth):
    """The authors' RECCS and EC-SBM both include this step, so it bounds their time below."""
    from scipy.sparse import csr_matrix

    endpoints = truth.membership[np.vstack([edges, edges[:, ::-1]])]
    edge_counts = csr_matrix((np.ones(len(endpoints), int), endpoints.T))
    gt.generate_sbm(truth.membership, edge_counts, network.degrees, micro_ers=True, micro_degs=True)


def count_igraph_pairs(igraph, igraph_graph, clusters):
    result = igraph.VertexClustering(igraph_graph, clusters.membership.tolist())
    return sum(result.crossing()), sum(size * (size - 1) // 2 for size in result.sizes())


def plot_with_matplotlib(directory, x, y, style, scale):
    """The same points on bare axes, at the size of wellknit's figures."""
    from matplotlib.figure import Figure

    from wellknit.plots.style import DOTS_PER_INCH, PANEL_INCHES

    figure = Figure(PANEL_INCHES, layout="constrained")
    figure.add_subplot(xscale=scale, xlabel="x", ylabel="y").plot(x, y, style)
    figure.savefig(directory / "out.png", dpi=DOTS_PER_INCH)


def plot_profile_with_matplotlib(profile, directory):
    table = profile.to_frame()
    plot_with_matplotlib(directory, table["size"], table["minimum_cut"], "o", "log")


SAMPLE_ONLY_PEER = {"graph-tool, the unrepaired sample alone": run_graph_tool_sampler}

FEATURES = {
    "start-up": Feature("wellknit --help", None),
    "read": Feature(
        None,
        lambda directory: wk.read_network(directory / "edges.txt"),
        {
            "igraph": lambda igraph, directory: igraph.Graph.Read_Edgelist(
                str(directory / "edges.txt"), directed=False
            ),
            "networkit": lambda nk, directory: nk.graphio.EdgeListReader(" ", 0).read(
                str(directory / "edges.txt")
            ),
        },
    ),
    "read-names": make_read_feature(
        "named.csv", "named_truth.csv", pd=lambda pd, path: pd.read_csv(path)
    ),
    "read-weights": make_read_feature("real_weights.csv", pd=lambda pd, path: pd.read_csv(path)),
    "read-gzip": make_read_feature("edges.csv.gz", pd=lambda pd, path: pd.read_csv(path)),
    "read-zip": make_read_feature("edges.zip", pd=lambda pd, path: pd.read_csv(path)),
    "read-parquet": make_read_feature("edges.parquet", pd=lambda pd, path: pd.read_parquet(path)),
    "read-xlsx": make_read_feature(
        "edges.xlsx", pd=lambda pd, path: pd.read_excel(path, engine="calamine")
    ),
    "read-graphml": make_read_feature(
        "edges.graphml", igraph=lambda igraph, path: igraph.read(path)
    ),
    "read-gexf": make_read_feature("edges.gexf", nx=lambda nx, path: nx.read_gexf(path)),
    "read-gml": make_read_feature("edges.gml", igraph=lambda igraph, path: igraph.read(path)),
    "read-pajek": make_read_feature("edges.net", igraph=lambda igraph, path: igraph.read(path)),
    "read-mtx": make_read_feature(
        "edges.mtx", nk=lambda nk, path: nk.graphio.MTXGraphReader().read(path)
    ),
    "read-metis": make_read_feature(
        "edges.graph", nk=lambda nk, path: nk.readGraph(path, nk.Format.METIS)
    ),
    "read-adjlist": make_read_feature("edges.adjlist", nx=lambda nx, path: nx.read_adjlist(path)),
    "read-sif": make_read_feature(
        "edges.sif", pd=lambda pd, path: pd.read_table(path, header=None)
    ),
    "read-communities": Feature(
        "wellknit treat edges.csv truth.cmty.txt --treat none -o out.csv",
        lambda network, directory: wk.read_clustering(directory / "truth.cmty.txt", network),
        files=("truth.cmty.txt",),
    ),
    **{f"write-{suffix}": make_write_feature(suffix) for suffix in ("csv", "parquet", "xlsx")},
    "write-graphml": make_write_feature(
        "graphml",
        igraph=lambda igraph_graph, directory: igraph_graph.write(str(directory / "out.graphml")),
    ),
    "auto": Feature("wellknit cluster edges.csv -o out.csv", lambda network: wk.cluster(network)),
    "auto-levels": Feature(
        "wellknit cluster edges.csv -o out.csv --communities 4 --levels out_levels.csv",
        lambda network: wk.cluster(network, communities=4),
    ),
    "auto-cells": Feature(None, lambda cells: wk.cluster_cells(cells)),
    "sbm-directed": make_fit_feature(
        "edges.csv", "--directed", lambda directed: wk.fit_sbm(directed)
    ),
    "sbm-counts": make_fit_feature(
        "counts.csv", "", lambda count_weighted: wk.fit_sbm(count_weighted), "counts.csv"
    ),
    "sbm-real-weights": make_fit_feature(
        "real_weights.csv", "", lambda real_weighted: wk.fit_sbm(real_weighted), "real_weights.csv"
    ),
    "sbm-types": make_fit_feature(
        "edges.csv",
        "--types types.csv",
        lambda typed_network: wk.fit_sbm(typed_network),
        "types.csv",
    ),
    **{
        name: make_sbm_feature(name)
        for name in ("sbm", "sbm-dc", "sbm-ndc", "sbm-pp", "sbm-nested")
    },
    "sbm-connected": make_method_feature("sbm-connected"),
    "leiden-mod": make_method_feature(
        "leiden-mod", igraph=make_igraph_leiden("modularity", 1), networkit=run_networkit_leiden
    ),
    "leiden-cpm": make_method_feature(
        "leiden-cpm", igraph=make_igraph_leiden("CPM", CPM_RESOLUTION)
    ),
    "infomap": make_method_feature("infomap", infomap=run_infomap),
    "cc": make_treatment_feature("cc", scipy=run_scipy_components),
    "wcc": make_treatment_feature("wcc", **make_reference_peer("MincutOnly")),
    "cm": make_treatment_feature(
        "cm", **make_reference_peer("CM --algorithm leiden-cpm --history-file out")
    ),
    "cm-unpruned": Feature(
        f"wellknit treat {CLUSTERED} -o out.csv --treat cm --method leiden-cpm --no-prune",
        lambda network, clusters: wk.cm(network, clusters, method="leiden-cpm", prune=False),
    ),
    "cm-sbm": Feature(
        f"wellknit treat {CLUSTERED} -o out.csv --treat cm",
        lambda network, clusters: wk.cm(network, clusters),
    ),
    "history": Feature(
        f"wellknit treat {CLUSTERED} -o out.csv --history out_history.csv",
        lambda network, clusters: wk.treat(network, clusters, history=True).history.to_frame(),
    ),
    "profile": Feature(
        f"wellknit profile {CLUSTERED} -o out.csv",
        lambda network, clusters: wk.profile(network, clusters).to_frame(),
        {"igraph": run_igraph_cuts, "VieCut": run_viecut_cuts},
    ),
    "score": Feature(
        f"wellknit score {CLUSTERED} --truth truth.csv",
        lambda network, clusters, truth: wk.score(network, clusters, truth, missing="outliers"),
        {"scikit-learn and graph-tool, without AGRI": compute_scores_without_agri},
    ),
    "dl": Feature(
        f"wellknit dl {CLUSTERED}",
        lambda network, clusters: wk.description_length(network, clusters),
        {"graph-tool": run_graph_tool_entropy},
    ),
    "dl-directed": Feature(
        f"wellknit dl {CLUSTERED} --directed",
        lambda directed, clusters: wk.description_length(directed, clusters.membership),
    ),
    "dl-weights": Feature(
        "wellknit dl real_weights.csv clusters.csv",
        lambda real_weighted, clusters: wk.description_length(real_weighted, clusters.membership),
        files=("real_weights.csv",),
    ),
    "dl-nested": Feature(
        "wellknit dl edges.csv levels.csv --model nested",
        lambda network, levels: wk.description_length(network, levels, "nested"),
        files=("levels.csv",),
    ),
    "compare": Feature(
        "wellknit compare edges.csv --truth truth.csv --method sbm --method leiden-mod",
        lambda network, truth: wk.compare(network, ["sbm", "leiden-mod"], truth=truth),
    ),
    "report": Feature(
        f"wellknit report {CLUSTERED} -o out.html",
        lambda network, clusters, directory: wk.write_report(
            network, clusters, directory / "out.html"
        ),
    ),
    "report-metadata": Feature(
        "wellknit report edges.csv truth.csv -o out.html"
        " --metadata metadata.csv --levels levels.csv",
        lambda network, truth, levels, directory: wk.write_report(
            network,
            truth,
            directory / "out.html",
            levels=levels,
            metadata=directory / "metadata.csv",
        ),
        files=("levels.csv", "metadata.csv"),
    ),
    "generate-lfr": Feature(
        build_lfr_command,
        lambda node_count: wk.lfr(make_lfr_parameters(node_count)),
        {"networkit": run_networkit_lfr},
    ),
    "generate-reccs": Feature(
        "wellknit generate reccs edges.csv truth.csv -o out.csv",
        lambda network, truth: wk.reccs(network, truth),
        SAMPLE_ONLY_PEER,
    ),
    "generate-ec-sbm": Feature(
        "wellknit generate ec-sbm edges.csv truth.csv -o out.csv",
        lambda network, truth: wk.ec_sbm(network, truth),
        SAMPLE_ONLY_PEER,
    ),
    "generate-sbm": Feature(
        build_sbm_command,
        lambda node_count: wk.sample_sbm(
            make_planted_parameters(node_count)[0], make_planted_parameters(node_count)[1:]
        ),
        {"igraph": run_igraph_sbm},
    ),
    "links": Feature(
        "wellknit links edges.csv -o out.csv",
        lambda edges: wk.link_communities(edges),
        {
            "adaptive-cut": Program(
                "links_python",
                "benchmarks/links.py --time adaptive-cut edges.npy",
                times_itself=True,
            )
        },
    ),
    "project": Feature(
        "wellknit project two_mode.txt -o out.csv",
        lambda two_mode: wk.project(two_mode),
        {"igraph": lambda igraph_two_mode: igraph_two_mode.bipartite_projection(which=0)},
    ),
    "likelihood": Feature(
        f"wellknit likelihood {CLUSTERED}",
        lambda network, clusters: wk.estimate_planted(network, clusters),
        {"igraph": count_igraph_pairs},
    ),
    "plot-profile": Feature(
        f"wellknit profile {CLUSTERED} --plot out.png",
        lambda profile, directory: wk.save_figure(wk.plot_profile(profile), directory / "out.png"),
        {"matplotlib, bare axes": plot_profile_with_matplotlib},
    ),
    "plot-links": Feature(
        "wellknit links edges.csv -o out.csv --plot-density out.png",
        lambda links, directory: wk.save_figure(wk.plot_density(links), directory / "out.png"),
        {
            "matplotlib, bare axes": lambda links, directory: plot_with_matplotlib(
                directory, links.thresholds, links.densities, "-", "linear"
            )
        },
    ),
    "workflow-dry-run": Feature("snakemake --dry-run --quiet --configfile workflow.json", None),
}

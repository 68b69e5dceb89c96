from collections.abc import Sequence

from .core.arrays import Floats, Indices, Offsets
from .runtime.progress import ProgressCallback

_EnsembleInput = tuple[Offsets, Indices, Floats, int, int]
_Attributes = tuple[Indices, Indices, Floats, int, bool, Indices]

def build_simple_graph(
    node_count: int, sources: Indices, targets: Indices, threads: int, /
) -> tuple[Offsets, Indices, int]: ...
def find_sides(indptr: Offsets, indices: Indices, /) -> Indices | None: ...
def number_by_value(
    parts: list[Indices], count: int, threads: int, /
) -> tuple[Offsets, Indices]: ...
def number_by_first(ids: Indices, count: int, /) -> Indices: ...
def build_link_dendrogram(
    indptr: Offsets, indices: Indices, threads: int, progress: ProgressCallback | None, /
) -> tuple[Indices, Floats, Floats, Floats]: ...
def sample_rectangles(
    bounds: Offsets,
    probabilities: Floats,
    expected_edges: int,
    seed: int,
    progress: ProgressCallback | None,
    /,
) -> tuple[Indices, Indices]: ...
def compute_description_length(
    indptr: Offsets, indices: Indices, attributes: _Attributes, levels: list[Indices], model: int, /
) -> tuple[float, float, float, float, float]: ...
def fit_sbm(
    indptr: Offsets,
    indices: Indices,
    attributes: _Attributes,
    models: list[int],
    seed: int,
    effort: float,
    connected: bool,
    threads: int,
    hint: Indices | None,
    progress: ProgressCallback | None,
    /,
) -> list[tuple[int, list[Indices], float]]: ...
def refit_sbm(
    indptr: Offsets,
    indices: Indices,
    attributes: _Attributes,
    model: int,
    levels: list[Indices],
    block_count: int,
    seed: int,
    effort: float,
    connected: bool,
    threads: int,
    /,
) -> tuple[int, list[Indices], float]: ...

class Chains:
    def __init__(
        self, indptr: Offsets, indices: Indices, attributes: _Attributes, model: int, /
    ) -> None: ...
    def add_chain(
        self,
        levels: list[Indices],
        description_length: float,
        seed: int,
        single_item: bool,
        merge_split: bool,
        /,
    ) -> None: ...
    def adapt_visit_probabilities(self) -> None: ...
    def run_sweeps(
        self,
        record_count: int,
        sweep_count: int,
        records_partitions: bool,
        threads: int,
        progress: ProgressCallback | None,
        /,
    ) -> tuple[Floats, Indices, Indices, list[Indices]]: ...

def compute_resource_allocation(
    indptr: Offsets, indices: Indices, sources: Indices, targets: Indices, /
) -> Floats: ...
def find_minimum_cut(indptr: Offsets, indices: Indices, /) -> tuple[int, Indices]: ...
def compute_cluster_cuts(
    indptr: Offsets,
    indices: Indices,
    membership: Indices,
    limits: Indices,
    threads: int,
    progress: ProgressCallback | None,
    /,
) -> Indices: ...
def split_fully(
    indptr: Offsets,
    indices: Indices,
    membership: Indices,
    limits: Indices,
    threads: int,
    progress: ProgressCallback | None,
    is_recorded: bool,
    /,
) -> tuple[Indices, Indices, Indices, Indices]: ...

split_once = split_components = prune_by_degree = prune_by_cuts = split_fully

def assign_stubs(
    endpoints: Indices, block_of: Indices, stubs: Indices, seed: int, /
) -> Indices: ...
def raise_cuts(
    indptr: Offsets,
    indices: Indices,
    cluster_of: Indices,
    degrees: Indices,
    cuts: Indices,
    threads: int,
    seed: int,
    progress: ProgressCallback | None,
    /,
) -> tuple[Indices, Indices]: ...
def build_connected_cores(
    indptr: Offsets,
    indices: Indices,
    cluster_of: Indices,
    degrees: Indices,
    cuts: Indices,
    threads: int,
    seed: int,
    progress: ProgressCallback | None,
    /,
) -> tuple[Indices, Indices]: ...
def restore_degrees(
    indptr: Offsets,
    indices: Indices,
    degrees: Indices,
    seed: int,
    progress: ProgressCallback | None,
    /,
) -> tuple[Indices, Indices]: ...
def draw_slots(limits: Indices, seed: int, /) -> Indices: ...
def wire_within(
    clusters: Indices, degrees: Indices, seed: int, progress: ProgressCallback | None, /
) -> tuple[Indices, Indices]: ...
def wire_between(
    clusters: Indices, degrees: Indices, seed: int, progress: ProgressCallback | None, /
) -> tuple[Indices, Indices]: ...
def parse_integer_rows(
    lines: str,
    delimiter: str,
    field_count: int,
    label_columns: tuple[int, int],
    weight_column: int,
    threads: int,
    /,
) -> tuple[Offsets, Offsets, Floats] | None: ...
def count_lines(text: str, /) -> int: ...
def format_integer_rows(columns: list[Offsets], delimiter: str, /) -> bytes: ...
def order_nodes(indptr: Offsets, indices: Indices, /) -> Indices: ...
def find_maximum_matching(indptr: Offsets, indices: Indices, /) -> Indices: ...
def find_clusters(
    graph: _EnsembleInput, max_cuts: Indices, run_count: int, progress: ProgressCallback | None, /
) -> tuple[Indices, Indices]: ...
def find_communities(
    graph: _EnsembleInput,
    clusters: Indices,
    is_structured: Indices,
    resolution: float | None,
    run_count: int,
    /,
) -> Indices: ...
def find_level(
    graph: _EnsembleInput, units: Indices, parents: Indices, resolution: float, /
) -> Indices: ...
def merge_to_count(graph: _EnsembleInput, labels: Indices, block_count: int, /) -> Indices: ...
def compute_confidence(
    graph: _EnsembleInput, communities: Indices, runs: Sequence[Indices], /
) -> Floats: ...
def intersect_partitions(labellings: Sequence[Indices], /) -> Indices: ...

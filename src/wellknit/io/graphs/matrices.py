"""Files that hold a sparse matrix: Matrix Market, read by SciPy, and .h5ad, read by anndata."""

import io
import logging

from ...core.messages import format_option
from ...runtime.errors import InputError
from ..edges import RawEdgeList
from ..limits import check_declared_size
from ..objects.graphs import from_anndata, from_matrix, select_cell_graph
from ..options import EdgeOptions
from ..text import Source, read_blocks

logger = logging.getLogger(__name__)


def read_mtx(source: Source, options: EdgeOptions) -> RawEdgeList:
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    data = b"".join(block.text.encode() for block in read_blocks(source))
    if not data.startswith(b"%%"):  # the Network Repository omits one % of the banner
        data = b"%%" + data.lstrip(b"% \t\n")
    row_count, column_count, entry_count, *_ = mminfo(io.BytesIO(data))
    check_declared_size(max(row_count, column_count), source.name)
    if entry_count > len(data):
        raise InputError(f"{source.name} declares {entry_count:,} entries, more than it holds")
    return from_matrix(coo_array(mmread(io.BytesIO(data), spmatrix=False)), options, first_label=1)


def read_h5ad(source: Source, options: EdgeOptions) -> RawEdgeList:
    """Read the cell names and one matrix of `obsp`, which `options.weights` may name."""
    import anndata
    import h5py

    with h5py.File(source.get_seekable()) as file:
        keys = [key for key in file.get("obsp", ()) if "distances" not in key]
        runs = [name for name in file.get("uns", ()) if f"uns/{name}/params/obsp" in file]
        uns = {name: anndata.io.read_elem(file[f"uns/{name}"]) for name in runs}
        key, options = select_cell_graph(keys, uns, options)
        advice = f"{format_option('weights')} selects one of: {', '.join(keys)}"
        if key not in file.get("obsp", ()):
            advice = advice if keys else "Run scanpy.pp.neighbors first"
            raise InputError(f'{source.name} has no graph obsp["{key}"]. {advice}.')
        if len(keys) > 1:
            logger.info('%s: reading obsp["%s"]; %s', source.name, key, advice)
        obs, graph = (anndata.io.read_elem(file[path]) for path in ("obs", f"obsp/{key}"))
    return from_anndata(anndata.AnnData(obs=obs[[]], obsp={key: graph}), options, key)

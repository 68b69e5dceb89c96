"""Type checks against optional libraries, without importing them."""

import sys
from typing import Any


def is_instance_of(value: Any, module: str, *classes: str) -> bool:
    """Whether `value` is an instance of one of `classes`, which implies that `module` is loaded."""
    loaded = sys.modules.get(module)
    return loaded is not None and any(isinstance(value, getattr(loaded, name)) for name in classes)


def is_table(value: Any) -> bool:
    """Whether `value` has named columns and the Arrow stream interface, as pandas frames do too."""
    is_stream = hasattr(value, "__arrow_c_stream__")
    return is_stream and (hasattr(value, "columns") or hasattr(value, "schema"))

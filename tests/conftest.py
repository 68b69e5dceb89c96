import importlib
import os
import warnings
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The directory of real networks and the authors' outputs, which is not in the repository."""
    directory = os.environ.get("WELLKNIT_TEST_DATA")
    if not directory or not Path(directory).is_dir():
        pytest.skip("WELLKNIT_TEST_DATA is not set to a directory")
    return Path(directory).resolve()


def import_oracle(module):
    """Import a reference library. A missing one fails in CI, and elsewhere skips the test."""
    with warnings.catch_warnings(action="ignore"):
        return (importlib.import_module if os.environ.get("CI") else pytest.importorskip)(module)


@pytest.fixture(scope="session")
def graph_tool():
    return import_oracle("graph_tool.all")


@pytest.fixture(scope="session")
def viecut():
    return import_oracle("chszlablib")

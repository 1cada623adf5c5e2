import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the application does
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def known_answers():
    """The folder of data with known answers that comes with the tests."""
    return Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def reference():
    """The folder of outside data with known answers that cannot be part of the repository."""
    folder = os.environ.get("BAYESCOPE_REFERENCE")
    if folder and Path(folder).is_dir():
        return Path(folder)
    if os.environ.get("CI"):
        pytest.fail("BAYESCOPE_REFERENCE must name the reference data in CI")
    pytest.skip("BAYESCOPE_REFERENCE does not name the reference data")

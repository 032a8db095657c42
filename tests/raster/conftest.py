import pytest
from scenetally.addon.compiled import BACKENDS, backend


@pytest.fixture(params=BACKENDS, scope="module")
def each_backend(request):
    if request.param == "numba":
        pytest.importorskip("numba")
    with backend(request.param):
        yield

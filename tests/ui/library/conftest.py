import pytest

from tests.ui.library.shelves import Shelves


@pytest.fixture
def shelves(open_window):
    return Shelves(open_window())

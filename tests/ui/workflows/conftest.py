import pytest

from tests.support.workflows_workspace import SheetDesk


@pytest.fixture
def open_sheet(open_window):
    """Opens the window on Workflows, with this sheet stored first if one is given."""
    return lambda sheet=None: SheetDesk(open_window(), sheet)

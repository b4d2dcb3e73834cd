import pytest

from tests.support.agent import served


@pytest.fixture
async def here(folder):
    async with served(folder) as opened:
        yield opened


@pytest.fixture
def agent(here):
    return here.agent


@pytest.fixture
async def paid(service, folder):
    """With an account, and as the window would serve it."""
    async with served(folder, has_window=True) as opened:
        yield opened

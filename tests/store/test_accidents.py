import pytest

from tests.support.accidents import Story


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3, 4])
async def test_after_any_accidents_every_asset_is_whole_or_named_as_damaged(tmp_path, seed):
    counts = await Story(tmp_path, seed).play()
    # The story makes the checks. These show that it had something to check.
    assert counts["assets whole"] + counts["assets named as damaged"]
    assert any(count for name, count in counts.items() if "accidents" in name)

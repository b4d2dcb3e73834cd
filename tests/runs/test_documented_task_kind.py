"""The example in the architecture page runs as it is written."""

import re
from pathlib import Path

from mediastudio.runs.step import Step
from mediastudio.studio.studio import open_studio
from tests.support.driving import start_run

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"


async def test_the_example_task_kind_runs_and_is_reused(folder):
    section = PAGE.read_text(encoding="utf-8").partition("## Adding a task kind")[2]
    example = {}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], example)
    async with open_studio(folder, task_kinds={"count-words": example["CountWordsTask"]}) as studio:
        asset = await studio.assets.import_bytes(b"one two three", "words.txt")
        steps = [Step("count", {"asset": asset.id}, task="count-words")]
        [job] = (await studio.runs.wait((await start_run(studio, steps)).id)).jobs
        assert job.result == {"words": 3}
        assert (await start_run(studio, steps)).jobs[0].id == job.id

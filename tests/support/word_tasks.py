"""A task kind that the product does not have. Nothing in the source knows of it."""

import tempfile
import threading
import time
from pathlib import Path

from mediastudio.errors import StudioError
from mediastudio.runs.step import Step, result_of
from mediastudio.studio.tasks.asset_task import AssetTask


class AppendTask(AssetTask):
    """Makes a copy of a text file with one more word. It works for as long as `may_finish` is clear."""

    name = "append"
    title = "Appending"
    activity = "Adding a word"
    may_finish = threading.Event()

    async def quote(self, request):
        return self.quote_for(self.source_in(request.values), {"word": request.values["word"]})

    def run(self, job, report):
        while not self.may_finish.is_set():
            report(0.5)
            time.sleep(0.01)
        if not job.input["word"]:
            raise StudioError("invalid_input", "There is no word to add.")
        text = self.library.files.path(self.source_in(job.input)).read_text(encoding="utf-8")
        with tempfile.TemporaryDirectory() as folder:
            made = Path(folder, "made.txt")
            made.write_text(f"{text} {job.input['word']}", encoding="utf-8")
            self.library.intake.add_result(
                made, stem="words", job_id=job.id, job_output=0, owner=job.requester, drive=None
            )
        return {}

    def key_values(self, quote, values):
        return values


EXTRA_KINDS = {AppendTask.name: AppendTask}


def three_steps(asset, words=("two", "three", "four")):
    return [
        Step("first", {"asset": asset.id, "word": words[0]}, task="append"),
        Step("second", {"asset": result_of("first"), "word": words[1]}, task="append"),
        Step("third", {"asset": result_of("second"), "word": words[2]}, task="append"),
    ]

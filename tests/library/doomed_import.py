"""Imports a file, and is killed when the library has taken the step that is named."""

import asyncio
import os
import signal
import sys
from pathlib import Path

from mediastudio.folders import DataFolder
from mediastudio.library.index import SearchIndex
from mediastudio.library.stores import Stores
from mediastudio.studio.studio import open_studio


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def die_after(owner, name):
    step = getattr(owner, name)
    setattr(owner, name, lambda *arguments: die(step(*arguments)))


async def main(step, path):
    if step != "copying":
        die_after(*{"bytes": (Stores, "put"), "row": (SearchIndex, "refresh")}[step])
    async with open_studio(DataFolder.from_environment()) as studio:
        await studio.assets.import_file(path, report=die if step == "copying" else lambda _done: None)


asyncio.run(main(sys.argv[1], Path(sys.argv[2])))

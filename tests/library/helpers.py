"""Shorthand for the library's tests."""

import io
import sqlite3
import time
import zipfile
from contextlib import closing, contextmanager

import pytest

from mediastudio.errors import StudioError
from mediastudio.library.extending import Produced
from mediastudio.library.query import Query
from tests.support import samples

AGENT = "scout"
SMALL = samples.picture()
LARGE = samples.noise((800, 600))
HOUR = 3600
DAY = 86_400


class Maker:
    """A producer that makes `make(source, options)`, by default its source in capitals."""

    source_extensions = ()

    def __init__(self, plugin="shout", types=("text/plain",), format="md", make=None):
        self.plugin = plugin
        self.operation = "make"
        self.source_types = types
        self.formats = {format: f"{plugin} {format}"}
        self.make = make or (lambda source, _: Produced(source.path.read_bytes().upper(), "text/markdown"))

    def produce(self, source, format, options):
        return self.make(source, options)


@contextmanager
def refused(code, words=None):
    with pytest.raises(StudioError, match=words) as raised:
        yield raised
    assert raised.value.code == code


def text(studio, words="Some words", name="note.txt", **options):
    return studio.assets.import_encoded(words, "text", name, **options)


def picture(studio, name="photo.png", colour="teal", **options):
    return studio.assets.import_bytes(samples.picture((32, 24), colour), name, **options)


async def content(studio, asset):
    return (await studio.assets.path(await studio.assets.get(asset.id))).read_bytes()


async def names(studio, words="", **filters):
    """What the grid would list, in the order of the alphabet."""
    return sorted(asset.filename for asset in await studio.browsing.find(Query(words, **filters), 1000))


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, body in members.items():
            archive.writestr(name, body)
    return file.getvalue()


def stored(folder):
    """How many contents are in the database, and how many on disk."""
    with closing(sqlite3.connect(folder.database)) as database:
        [(rows,)] = database.execute("SELECT count(*) FROM asset_bytes")
    return rows, len(list(folder.assets.glob("*/*")))


def pass_time(monkeypatch, seconds):
    before = time.time
    monkeypatch.setattr(time, "time", lambda: before() + seconds)


async def link_to(studio, asset):
    return (await studio.assets.links([asset]))[0]

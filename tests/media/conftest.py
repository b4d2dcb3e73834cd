import pytest

from mediastudio.media.changes import read_changes
from mediastudio.media.probe import probe
from mediastudio.timeline.convert import convert
from tests.support.samples import saved


@pytest.fixture
def put(tmp_path):
    """Saves content under a name that misleads, and trips careless quoting."""
    return lambda content, name="фото 写真 #1 50%d.png": saved(tmp_path / name, content)


@pytest.fixture
def converted(tmp_path):
    def to(source, extension, **options):
        info = probe(source)
        target = tmp_path / f"نتيجة #2 100%d{extension}"
        convert(source, info.kind, target, read_changes(options, info))
        return target

    return to

"""The ways to run the tests keep their promises."""

import os
import subprocess
import sys

import pytest

from tests.support.shared import ROOT

SKIPPING = """
import pytest
from tests.support.shared import needs_speech

@pytest.mark.skip(reason="marked")
def test_marked(): ...

def test_midway():
    pytest.skip("midway")

@needs_speech
def test_with_data(): ...
"""


def test_the_fast_profile_has_tests_of_every_layer():
    layers = {path.relative_to(ROOT / "tests").parts[0] for path in ROOT.glob("tests/*/**/test_*.py")}
    without = {
        layer
        for layer in layers
        if not any(
            "mark.fast" in path.read_text("utf-8") for path in ROOT.glob(f"tests/{layer}/**/test_*.py")
        )
    }
    assert not without, "Mark a quick file in each of these with `pytestmark = pytest.mark.fast`"


@pytest.mark.parametrize(
    ("options", "is_data_expected", "summary"),
    [
        ([], True, "4 skipped"),
        (["--fail-on-skip"], True, "1 failed, 3 errors"),
        (["--fail-on-skip"], False, "1 failed, 1 skipped, 2 errors"),
    ],
)
def test_a_strict_run_forgives_only_the_absence_of_all_test_data(
    tmp_path, options, is_data_expected, summary
):
    (tmp_path / "test_some.py").write_text(SKIPPING)
    (tmp_path / "test_whole.py").write_text("import pytest; pytest.importorskip('no_such_module')")
    (tmp_path / "conftest.py").write_text(
        f"from tests.support import shared; shared.IS_EXPECTED = {is_data_expected}"
    )
    environment = os.environ | {
        "MEDIASTUDIO_TEST_DATA": str(tmp_path / "absent"),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    arguments = ["-q", "-p", "tests.support.skipping", "--continue-on-collection-errors", *options, tmp_path]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *arguments],
        cwd=ROOT,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines()[-1].startswith(f"{summary} in "), done.stdout
    assert done.returncode == (1 if options else 0)

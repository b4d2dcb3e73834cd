"""A pytest plugin that decides when a test may be skipped."""

import pytest

from mediastudio.backends.local import torch_extra
from tests.support import shared


def pytest_addoption(parser):
    parser.addoption(
        "--fail-on-skip",
        action="store_true",
        help="Count a skip as a failure, unless it is for the public test data and there is none at all.",
    )


def pytest_runtest_setup(item):
    if item.get_closest_marker("torch") and not torch_extra.is_installed():
        pytest.skip("The torch extra is not installed")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _judged((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    """A whole file can be skipped as it is imported."""
    return _judged((yield), collector.config)


def _judged(report, config):
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and config.getoption("fail_on_skip"):
        _path, _line, reason = report.longrepr
        # The data is not part of the project, so a checkout without it must still be able to pass.
        if shared.IS_EXPECTED or shared.ABSENT not in reason:
            report.outcome = "failed"
            report.longrepr = f"This run allows no skip. {reason}"
    return report

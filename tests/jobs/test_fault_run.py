"""The short form of the fault run. `scripts/bench faults` is the full one."""

import pytest

from tests.support.fault_run import fault_run


@pytest.mark.slow
def test_a_storm_of_faults_and_kills_charges_nothing_twice_and_loses_nothing(folder):
    verdict = fault_run(folder, count=100, seed=1, strength=0.2)
    assert verdict.charged_twice == 0
    assert verdict.lost == 0
    assert verdict.unmarked_adoptions == 0
    assert verdict.unsettled == 0
    assert verdict.made_from_wrong_picture == 0
    assert verdict.wrong_outside_the_call == 0
    assert verdict.wrong_with_other_results == 0
    assert verdict.used_unconfirmed == 0
    # The run proves something only if it was stormy, and work still got done.
    assert verdict.jobs == 100 and verdict.charged > 60 and verdict.recovered > 2
    assert verdict.dependents_made > 2
    assert {"submitting", "running", "collecting", "succeeded"} <= set(verdict.kills)
    assert len(verdict.faults) > 20

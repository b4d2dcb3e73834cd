"""The full fault run: 1,000 hosted jobs, 300 of them in runs, through faults and kills.

The baseline is the number charged.
"""

import sys

from benchmarks.harness import Result
from mediastudio.folders import DataFolder
from tests.support.fault_run import fault_run

JOBS = 1000
SEED = 2026


def run(scratch):
    verdict = fault_run(DataFolder(scratch), JOBS, SEED)
    print(verdict, file=sys.stderr)
    return [
        Result("charged_twice", verdict.charged_twice, verdict.charged, "jobs", 0),
        Result("charged_and_lost", verdict.lost, verdict.charged, "jobs", 0),
        Result("left_unsettled", verdict.unsettled, verdict.jobs, "jobs", 0),
        # Its baseline is the number of paid steps that were made from another paid step's result.
        Result(
            "made_from_wrong_picture", verdict.made_from_wrong_picture, verdict.dependents_made, "jobs", 0
        ),
        # Its baseline is the number of colleagues' jobs that were wrongly adopted.
        Result("wrongly_adopted_unmarked", verdict.unmarked_adoptions, verdict.wrongly_adopted, "jobs", 0),
        # The baseline of these three is the number of jobs that were recovered.
        Result("adopted_outside_the_call", verdict.wrong_outside_the_call, verdict.recovered, "jobs", 0),
        Result("adopted_with_other_results", verdict.wrong_with_other_results, verdict.recovered, "jobs", 0),
        Result("used_unconfirmed", verdict.used_unconfirmed, verdict.recovered, "jobs", 0),
    ]

"""A film's report as the JSON that the `film` command and the `film__render` tool give."""

from decimal import Decimal

from mediastudio.films.report import FilmReport, ShotReport
from mediastudio.studio.jobs.results import Json, credits_json


def report_json(report: FilmReport) -> Json:
    """All but its status and its assets, which each front end describes in its own way."""
    price = report.price
    return {
        "duration": report.duration,
        "estimated_credits": _credits_json(None if price.unpriced else price.credits),
        "cost": price.sentence,
        "shots": [_shot_json(shot) for shot in report.shots],
    }


def _shot_json(shot: ShotReport) -> Json:
    """A plain shot has only its times."""
    described: Json = {"start": shot.start, "end": shot.end}
    described |= {} if shot.is_timed else {"length_is_guessed": True}
    described |= {} if shot.credits == 0 else {"estimated_credits": _credits_json(shot.credits)}
    described |= {"stand_ins": list(shot.stand_ins)} if shot.stand_ins else {}
    return described | ({"note": shot.note} if shot.note else {})


def _credits_json(credits: Decimal | None) -> float | None:
    return None if credits is None else credits_json(credits)

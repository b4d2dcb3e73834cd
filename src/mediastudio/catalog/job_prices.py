"""What the same job would cost on any model, whatever the unit of its rate.

The job is written as an input for the model's own form, and priced by the estimate on the Generate button.
"""

import dataclasses
import functools
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from mediastudio.backends.models import Model, Price
from mediastudio.catalog import quantities
from mediastudio.catalog.estimate import (
    dearer_options,
    estimate,
    estimate_without_surcharges,
    is_priced_by_text,
)
from mediastudio.catalog.form import Form, Values
from mediastudio.catalog.money import dollars_text
from mediastudio.errors import StudioError

Product = Literal["picture", "clip", "speech", "sound"]

_LARGEST: dict[Product, int] = {"picture": 100, "clip": 3600, "speech": 100_000, "sound": 3600}
_WRITTEN_JOB = re.compile(r"(?:an? )?(?P<amount>\d{1,3}(?:,\d{3})+|\d{1,9})[ -]?(?P<unit>[a-z]+)(?: .*)?")
_UNITS: dict[str, tuple[Product, ...]] = {
    "s|secs?|seconds?": ("clip", "sound"),
    "mp|megapixels?": ("picture",),
    "c|chars?|characters?": ("speech",),
}
# It stands in for a schema that has not been read, or that has no field for the job's measure.
_PLAIN_FORM = Form({"type": "object", "properties": {"text": {"type": "string"}}})


class SampleJob(NamedTuple):
    product: Product
    amount: int  # Megapixels, seconds or characters.

    @property
    def words(self) -> str:
        article = "an" if self.amount in (11, 18) or str(self.amount).startswith("8") else "a"
        return {
            "picture": f"{article} {self.amount}-megapixel picture",
            "clip": f"{article} {self.amount} s clip",
            "speech": f"{self.amount:,} characters",
            "sound": f"{self.amount} s of sound",
        }[self.product]

    @property
    def short_words(self) -> str:
        return self.words.replace("-megapixel picture", " MP picture").replace("characters", "chars")


@dataclass(frozen=True)
class SampleJobs:
    """The job by which the models that make each product are compared."""

    picture: int = 1
    clip: int = 5
    speech: int = 1000
    sound: int = 30

    def of(self, product: Product) -> SampleJob:
        return SampleJob(product, getattr(self, product))

    def for_model(self, model: Model) -> SampleJob:
        if model.kind != "audio":
            return self.of("clip" if model.kind == "video" else "picture")
        speaks = model.category.endswith("speech") or is_priced_by_text(model.price)
        return self.of("speech" if speaks else "sound")

    def with_job(self, job: SampleJob) -> "SampleJobs":
        return dataclasses.replace(self, **{job.product: job.amount})


@dataclass(frozen=True)
class JobPrice:
    job: SampleJob
    credits: Decimal | None  # None where it cannot be known.
    # False if it follows from the rate alone, as no form is known to set the job's length or size.
    is_from_form: bool = False
    instead: str = ""  # What is priced if the model cannot make just that job, such as "8 s".
    falls_short: bool = False  # That is less than the job.
    dearer_options: tuple[str, ...] = ()  # The labels of the options that may cost more.

    @property
    def is_by_rate_alone(self) -> bool:
        return bool(self.credits) and not self.is_from_form

    @property
    def job_words(self) -> str:
        return self.instead or self.job.words

    @property
    def text(self) -> str:
        if self.credits is None:
            return "Unknown"
        if not self.credits:
            return "Free"
        return f"{'' if self.is_from_form else '~'}{dollars_text(self.credits)}"

    @property
    def phrase(self) -> str:
        """Such as "$0.35 for a 5 s clip"."""
        if not self.credits:
            return "Price unknown" if self.credits is None else "Free"
        nearest = f"{self.instead}, its {'most' if self.falls_short else 'nearest'}"
        return f"{self.text} for {nearest if self.instead else self.job.words}"

    @property
    def remark(self) -> str:
        """How far the price can be trusted."""
        if self.credits is None:
            return "Its rate does not tell what this job would cost."
        sentences = (
            self.is_by_rate_alone and "This is from its rate alone. It may make another length or size.",
            self.dearer_options and f"These may cost more: {', '.join(self.dearer_options)}.",
        )
        return " ".join(sentence for sentence in sentences if sentence)


def read_sample_jobs(text: str) -> SampleJobs:
    """From text such as `10s`, `4 megapixels` or `5,000 characters`. The other jobs stay as usual."""
    jobs = SampleJobs()
    if not text.strip():
        return jobs
    written = _WRITTEN_JOB.fullmatch(" ".join(text.casefold().split()))
    products = [each for unit, each in _UNITS.items() if written and re.fullmatch(unit, written["unit"])]
    if not written or not products:
        raise StudioError("invalid_input", "Write the job in whole units, such as 10s, 4mp or 5000chars.")
    amount = int(written["amount"].replace(",", ""))
    for product in products[0]:
        if not 1 <= amount <= _LARGEST[product]:
            raise StudioError("invalid_input", f"The job's size must be from 1 to {_LARGEST[product]:,}.")
        jobs = jobs.with_job(SampleJob(product, amount))
    return jobs


def job_price(price: Price | None, form: Form | None, job: SampleJob) -> JobPrice:
    """`form` is None for a model whose schema has not been read."""
    if form is None or price is None or not price.rate:
        return _price_by_rate(price, job)
    inputs = job_inputs(form, job)
    if estimate_without_surcharges(price, form, inputs[0]) is None:
        return _price_by_rate(price, job)
    estimates = [estimate(price, form, values) for values in inputs]
    made, unit = _measure(form, inputs[0], job)
    is_other = made is not None and not quantities.is_near(made, job.amount)
    return JobPrice(
        job=job,
        credits=None if None in estimates else sum(filter(None, estimates), Decimal(0)),
        is_from_form=made is not None or job.product == "speech",
        instead=f"{round(float(made), 1):g} {unit}" if made and is_other else "",
        falls_short=made is not None and is_other and made < job.amount,
        dearer_options=tuple(field.label for field in dearer_options(form)),
    )


def job_inputs(form: Form, job: SampleJob) -> list[Values]:
    """What to set in the form for one result that is as near to the job as the model allows.

    There are several inputs only for a text that is too long for one.
    """
    values = quantities.fewest_results(form)
    if job.product == "picture":
        return [values | quantities.size_setting(form, job.amount)]
    if job.product != "speech":
        return [values | quantities.length_setting(form, job.amount)]
    if form.prompt is None:
        return [values]
    longest = max(1, int(form.prompt.schema.get("maxLength") or job.amount))
    parts = [min(longest, job.amount - start) for start in range(0, job.amount, longest)]
    return [values | {form.prompt.name: "x" * part} for part in parts]


def _measure(form: Form, values: Values, job: SampleJob) -> tuple[Decimal | None, str]:
    if job.product == "picture":
        return quantities.megapixels(form, values), "MP"
    return (None, "") if job.product == "speech" else (quantities.seconds(form, values), "s")


@functools.lru_cache(maxsize=1024)
def _price_by_rate(price: Price | None, job: SampleJob) -> JobPrice:
    values: Values = {"duration": job.amount}
    if job.product == "picture":
        values = {"width": 1000 * job.amount, "height": 1000}
    elif job.product == "speech":
        values = {"text": "x" * job.amount}
    # A rate by the character says nothing of a job that is not a text.
    is_unrelated = is_priced_by_text(price) and job.product != "speech"
    return JobPrice(job, None if is_unrelated else estimate(price, _PLAIN_FORM, values))

"""What a set of variations varied, worked out from its jobs, so that all of it can be made again."""

from collections.abc import Sequence

from mediastudio.catalog.form import Form, Values
from mediastudio.jobs.job import Job
from mediastudio.studio.jobs.quotes import Variations


def variations_in(jobs: Sequence[Job], model_id: str) -> Variations:
    """The one way of varying that the dialog opens on. `model_id` is the model in the form."""
    prompts = tuple(dict.fromkeys(job.prompt for job in jobs if job.model_id == model_id))
    other_models = tuple(dict.fromkeys(job.model_id for job in jobs if job.model_id != model_id))
    if len(prompts) > 1:
        return Variations(prompts=prompts)
    return Variations(other_models=other_models) if other_models else Variations(seeds=len(jobs))


def rows_in(jobs: Sequence[Job], model_id: str, form: Form) -> list[Values]:
    """The values that differ from job to job. There are none unless more than prompts and seeds differ."""
    inputs = [job.input for job in jobs if job.model_id == model_id]
    names = dict.fromkeys(name for values in inputs for name in values if name != "seed")
    varied = [name for name in names if any(values.get(name) != inputs[0].get(name) for values in inputs)]
    if all(form.prompt and name == form.prompt.name for name in varied):
        return []
    return [{name: values.get(name, "") for name in varied} for values in inputs]

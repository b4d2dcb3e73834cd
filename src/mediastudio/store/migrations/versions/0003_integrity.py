"""Task kinds, runs and keys; damaged and released bytes; sorting; and what recovery knows of a call."""

import hashlib
import json

import sqlalchemy as sa
from alembic import op

from mediastudio.store.name_order import sort_name

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("assets", sa.Column("damage", sa.Text()))
    op.create_table(
        "released_content",
        sa.Column("sha256", sa.Text(), primary_key=True),
        sa.Column("released_at", sa.Float(), nullable=False),
    )
    op.add_column("jobs", sa.Column("key", sa.Text()))
    op.add_column("jobs", sa.Column("call_window", sa.JSON(none_as_null=True)))
    op.add_column("jobs", sa.Column("confirmed_at", sa.Float()))
    op.create_index("jobs_by_key", "jobs", ["key"])
    op.add_column("jobs", sa.Column("task", sa.Text(), nullable=False, server_default="generate"))
    op.add_column("jobs", sa.Column("lane", sa.Text(), nullable=False, server_default="hosted"))
    op.add_column("jobs", sa.Column("run_name", sa.Text()))
    op.add_column("jobs", sa.Column("step", sa.Text()))
    op.add_column("jobs", sa.Column("needs", sa.JSON(none_as_null=True)))
    op.add_column("jobs", sa.Column("take", sa.Integer()))
    op.add_column("jobs", sa.Column("result", sa.JSON(none_as_null=True)))
    op.add_column("jobs", sa.Column("lowest_estimate", sa.Text()))
    _name_tasks_and_lanes()
    _key_paid_text_jobs()
    op.add_column("assets", sa.Column("sort_name", sa.Text(), nullable=False, server_default=""))
    op.add_column("assets", sa.Column("cost", sa.Float()))
    op.add_column("assets", sa.Column("folder", sa.Text()))
    _make_assets_sortable()


def _make_assets_sortable() -> None:
    db = op.get_bind()
    named = db.exec_driver_sql("SELECT filename, number FROM assets").all()
    if rows := [(sort_name(filename), number) for filename, number in named]:
        db.exec_driver_sql("UPDATE assets SET sort_name = ? WHERE number = ?", rows)
    op.execute(
        "UPDATE assets SET cost = (SELECT CAST(estimate AS REAL) FROM jobs "
        "WHERE jobs.id = assets.job_id AND charged != 'no' AND origin != 'collected') "
        "WHERE job_id IS NOT NULL"
    )
    filtered = ["run", "kind", "model_id", "owner", "starred", "created_at"]
    for name, column in (("size", "size"), ("length", "duration"), ("cost", "cost")):
        op.create_index(
            f"assets_by_{name}", "assets", ["parent_id", "trashed_at", column, "number", *filtered]
        )
    op.create_index("assets_by_name", "assets", ["parent_id", "sort_name", "number", "trashed_at", *filtered])


def _name_tasks_and_lanes() -> None:
    """Both used to follow from the model's id, and a script's take was known by its request id."""
    op.execute("UPDATE jobs SET lane = 'local' WHERE substr(model_id, 1, 6) = 'local/'")
    op.execute("UPDATE jobs SET lane = model_id WHERE model_id IN ('hosted/transcribe', 'hosted/understand')")
    op.execute(
        "UPDATE jobs SET task = 'transcribe' WHERE model_id IN ('local/transcribe', 'hosted/transcribe')"
    )
    op.execute("UPDATE jobs SET task = 'ask' WHERE model_id IN ('local/understand', 'hosted/understand')")
    op.execute(
        "UPDATE jobs SET task = 'speak', key = request_id, request_id = NULL "
        "WHERE requester = 'person' AND request_id GLOB 'take?*' AND task = 'generate'"
    )


def _key_paid_text_jobs() -> None:
    """So that asking again for a transcript or an answer that was paid for finds it."""
    db = op.get_bind()
    paid = db.exec_driver_sql(
        "SELECT jobs.id, task, jobs.model_id, input, sha256 FROM jobs "
        "LEFT JOIN assets ON assets.id = json_extract(input, '$.media') "
        "WHERE jobs.model_id IN ('hosted/transcribe', 'hosted/understand')"
    )
    for job_id, task, model_id, stored_input, sha256 in paid.all():
        values = json.loads(stored_input)
        values.pop("timestamps", None)
        if sha256:
            values["media"] = sha256
        work = json.dumps([task, model_id, values], sort_keys=True)
        key = hashlib.sha256(work.encode()).hexdigest()[:32]
        db.exec_driver_sql("UPDATE jobs SET key = ? WHERE id = ?", (key, job_id))

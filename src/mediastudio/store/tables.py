"""The tables. Every change here needs a migration, and a test compares the two.

Times are seconds since the epoch. Money is text, so that it stays exact.
"""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("model_id", Text, nullable=False),
    Column("model_name", Text, nullable=False),
    Column("input", JSON, nullable=False),
    Column("prompt", Text, nullable=False),
    Column("requester", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("cancel_requested", Boolean, nullable=False),
    Column("worker_crashes", Integer, nullable=False),
    Column("handle", Text),
    Column("account", Text),
    Column("approval_id", Text),
    Column("earlier_handles", JSON(none_as_null=True)),
    Column("searched", Boolean, nullable=False),
    Column("origin", Text, nullable=False),
    Column("group_id", Text),
    Column("rate", Text),
    Column("unit", Text),
    Column("estimate", Text),
    Column("charged", Text, nullable=False),
    Column("error_code", Text),
    Column("error_message", Text),
    Column("created_at", Float, nullable=False),
    Column("started_at", Float),
    Column("finished_at", Float),
    Index("jobs_by_state", "state", "position"),
    Index("jobs_by_creation", "created_at"),
    Index("jobs_by_start", "started_at"),
    Index("jobs_by_handle", "handle"),
    Index("jobs_by_group", "group_id"),
    Index("jobs_by_finish", "finished_at"),
    Index("jobs_by_model", "model_id", "finished_at"),
)

assets = Table(
    "assets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("filename", Text, nullable=False),
    Column("mime_type", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("sha256", Text, nullable=False),
    Column("mode", Text, nullable=False),
    Column("width", Integer),
    Column("height", Integer),
    Column("duration", Float),
    Column("owner", Text, nullable=False),
    Column("temporary", Boolean, nullable=False),
    Column("starred", Boolean, nullable=False),
    Column("job_id", Text, ForeignKey("jobs.id")),
    Column("job_output", Integer),
    Column("drive_path", Text),
    Column("drive_account", Text),
    Column("drive_expires_at", Float),
    Column("created_at", Float, nullable=False),
    Index("assets_by_job", "job_id", "job_output", unique=True),
    Index("assets_by_content", "sha256"),
    Index("assets_by_kind", "kind", "created_at"),
    Index("assets_by_creation", "created_at"),
)

# Apart from `assets`, so that listings never read bytes.
asset_bytes = Table(
    "asset_bytes",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
    Column("created_at", Float, nullable=False),
)

job_inputs = Table(
    "job_inputs",
    metadata,
    Column("job_id", Text, ForeignKey("jobs.id"), primary_key=True),
    Column("location", Text, primary_key=True),  # The field's place in the input, as a JSON list.
    Column("asset_id", Text, ForeignKey("assets.id"), nullable=False),
    Index("job_inputs_by_asset", "asset_id"),
)

# Calls of unknown outcome whose jobs were then sent again. Each may have been charged as well.
doubtful_calls = Table(
    "doubtful_calls",
    metadata,
    Column("job_id", Text, ForeignKey("jobs.id"), primary_key=True),
    Column("sent_at", Float, primary_key=True),
)

hosted_models = Table(
    "hosted_models",
    metadata,
    Column("service_url", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("category", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("rate", Text),
    Column("unit", Text),
    Column("featured", Boolean, nullable=False),
    Column("input_schema", JSON(none_as_null=True)),
)

# Small named values: whether the queue is paused, starred models, drafts.
notes = Table(
    "notes",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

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
    column,
    table,
)

metadata = MetaData()

# Each index for listing assets ends with the columns that a listing filters on, so that none reads the table.
_FILTERED = ("run", "kind", "model_id", "owner", "starred", "created_at")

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
    Column("request_id", Text),
    Column("caution", Text),
    Column("rate", Text),
    Column("unit", Text),
    Column("estimate", Text),
    Column("charged", Text, nullable=False),
    Column("error_code", Text),
    Column("error_message", Text),
    Column("created_at", Float, nullable=False),
    Column("started_at", Float),
    Column("finished_at", Float),
    Column("key", Text),  # The same for any two jobs that ask for the same work.
    Column("call_window", JSON(none_as_null=True)),  # When its paid call was under way, for recovery.
    Column("confirmed_at", Float),  # When the person said that a recovered result is theirs.
    Column("task", Text, nullable=False, server_default="generate"),
    Column("lane", Text, nullable=False, server_default="hosted"),
    Column("run_name", Text),
    Column("step", Text),
    Column("needs", JSON(none_as_null=True)),
    Column("take", Integer),
    Column("result", JSON(none_as_null=True)),
    Column("lowest_estimate", Text),
    Index("jobs_by_key", "key"),
    Index("jobs_by_state", "state", "position"),
    Index("jobs_by_creation", "created_at"),
    Index("jobs_by_start", "started_at"),
    Index("jobs_by_handle", "handle"),
    Index("jobs_by_group", "group_id"),
    Index("jobs_by_request", "request_id"),
    Index("jobs_by_finish", "finished_at"),
    Index("jobs_by_model", "model_id", "finished_at"),
)

assets = Table(
    "assets",
    metadata,
    # Its arrival in milliseconds, made unique. Listings and the search index are both in this order.
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False),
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
    Column("model_id", Text),
    Column("run", Integer, nullable=False),  # The number of the first result of its job or its variations.
    Column("parent_id", Text),
    Column("derived_format", Text),
    Column("derived_plugin", Text),
    Column("derived_operation", Text),
    Column("maker", Text),
    Column("source_id", Text),
    Column("edit", JSON(none_as_null=True)),
    Column("recipe", JSON(none_as_null=True)),
    Column("note", Text),
    Column("caution", Text),
    Column("path", Text),
    Column("trashed_at", Float),
    Column("linked_until", Float),
    Column("drive_path", Text),
    Column("drive_account", Text),
    Column("drive_expires_at", Float),
    Column("created_at", Float, nullable=False),
    Column("damage", Text),  # `damaged` or `missing`, once its bytes have been found so.
    Column("sort_name", Text, nullable=False, server_default=""),  # See `name_order.py`.
    Column("cost", Float),  # Its paid job's estimate, for sorting. Sums of money come from the jobs.
    Column("folder", Text),  # The imported folder that held it, with its subfolders.
    Index("assets_by_job", "job_id", "job_output", unique=True),
    Index("assets_by_content", "sha256"),
    Index("assets_by_id", "id", unique=True),
    Index("assets_by_path", "path"),
    Index("assets_by_source", "source_id"),
    Index("assets_by_key", "derived_format", "parent_id", "derived_plugin", "derived_operation", unique=True),
    Index("assets_listed", "parent_id", "trashed_at", "number", *_FILTERED),
    Index("assets_by_size", "parent_id", "trashed_at", "size", "number", *_FILTERED),
    Index("assets_by_length", "parent_id", "trashed_at", "duration", "number", *_FILTERED),
    Index("assets_by_cost", "parent_id", "trashed_at", "cost", "number", *_FILTERED),
    # The name comes before `trashed_at`, so that one look-up tells whether it is taken, even in the trash.
    Index("assets_by_name", "parent_id", "sort_name", "number", "trashed_at", *_FILTERED),
)

labels = Table(
    "labels",
    metadata,
    Column("kind", Text, primary_key=True),  # `tag` or `collection`.
    Column("name", Text, primary_key=True),
    Column("asset_id", Text, ForeignKey("assets.id"), primary_key=True),
    Index("labels_by_asset", "asset_id"),
)

# The search index: a row for each asset that is not a derivative, under its number.
# `library.search_terms` has already split its text into words.
WORDS_TABLE = (
    "CREATE VIRTUAL TABLE asset_words USING fts5"
    "(name, prompt, tags, text, tokenize = 'ascii', prefix = '1 2 3', columnsize = 0)"
)
asset_words = table("asset_words", *map(column, ("rowid", "asset_words", "name", "prompt", "tags", "text")))

# Apart from `assets`, so that listings never read bytes.
asset_bytes = Table(
    "asset_bytes",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
    Column("created_at", Float, nullable=False),
)

# Bytes that the library has given up on purpose. Only these may be deleted when no asset names them.
released_content = Table(
    "released_content",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("released_at", Float, nullable=False),
)

job_inputs = Table(
    "job_inputs",
    metadata,
    Column("job_id", Text, ForeignKey("jobs.id"), primary_key=True),
    Column("location", Text, primary_key=True),  # The field's place in the input, as a JSON list.
    # It outlives a deleted asset, so that a retry fails for the lack of it and does not send its id.
    Column("asset_id", Text, nullable=False),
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

documents = Table(
    "documents",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("body", JSON, nullable=False),
    Column("asset_id", Text),
    Column("changed_at", Float, nullable=False),
)

agent_calls = Table(
    "agent_calls",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("at", Float, nullable=False),
    Column("tool", Text, nullable=False),
    Column("about", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("seconds", Float, nullable=False),
    Index("agent_calls_by_agent", "agent", "number"),
)

picks = Table(
    "picks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("question", Text, nullable=False),
    Column("asset_ids", JSON, nullable=False),
    Column("created_at", Float, nullable=False),
    Column("status", Text, nullable=False),
    Column("choice", Text),
    Column("comment", Text, nullable=False),
    Index("picks_by_status", "status"),
)

transcripts = Table(
    "transcripts",
    metadata,
    Column("id", Text, primary_key=True),
    Column("asset_id", Text, ForeignKey("assets.id"), nullable=False),
    Column("maker", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("speakers", Integer, nullable=False),
    Column("missing_parts", JSON, nullable=False),
    Column("changed_at", Float, nullable=False),
    # The long columns come last, so that a listing does not read through them.
    Column("corrected", Text),  # Like `original`, in the form of `transcripts.stored`.
    Column("folded", Text, nullable=False),  # The present words, as search compares them.
    Column("original", Text, nullable=False),
    Index("transcripts_by_asset", "asset_id"),
)

answers = Table(
    "answers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("asset_id", Text, ForeignKey("assets.id")),
    Column("link", Text),
    Column("question", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("model_name", Text, nullable=False),
    Column("created_at", Float, nullable=False),
    Column("truncated", Boolean, nullable=False),
    Column("start", Float, nullable=False),
    Column("analyzed_seconds", Float),
    Column("next_start", Float),
    Column("usage", JSON, nullable=False),
    Column("folded", Text, nullable=False),
    Index("answers_by_asset", "asset_id"),
    Index("answers_by_link", "link"),
)

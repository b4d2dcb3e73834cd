"""Jobs, assets, agents' calls and picks, the catalog cache and notes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "asset_bytes",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("sha256"),
    )
    op.create_table(
        "hosted_models",
        sa.Column("service_url", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("rate", sa.Text()),
        sa.Column("unit", sa.Text()),
        sa.Column("featured", sa.Boolean(), nullable=False),
        sa.Column("input_schema", sa.JSON(none_as_null=True)),
        sa.PrimaryKeyConstraint("service_url", "id"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("model_id", sa.Text(), nullable=False),
        sa.Column("model_name", sa.Text(), nullable=False),
        sa.Column("input", sa.JSON(), nullable=False),
        sa.Column("prompt", sa.Text(), nullable=False),
        sa.Column("requester", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("cancel_requested", sa.Boolean(), nullable=False),
        sa.Column("worker_crashes", sa.Integer(), nullable=False),
        sa.Column("handle", sa.Text()),
        sa.Column("account", sa.Text()),
        sa.Column("approval_id", sa.Text()),
        sa.Column("earlier_handles", sa.JSON(none_as_null=True)),
        sa.Column("searched", sa.Boolean(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("group_id", sa.Text()),
        sa.Column("request_id", sa.Text()),
        sa.Column("caution", sa.Text()),
        sa.Column("rate", sa.Text()),
        sa.Column("unit", sa.Text()),
        sa.Column("estimate", sa.Text()),
        sa.Column("charged", sa.Text(), nullable=False),
        sa.Column("error_code", sa.Text()),
        sa.Column("error_message", sa.Text()),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("started_at", sa.Float()),
        sa.Column("finished_at", sa.Float()),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("jobs_by_creation", "jobs", ["created_at"])
    op.create_index("jobs_by_finish", "jobs", ["finished_at"])
    op.create_index("jobs_by_group", "jobs", ["group_id"])
    op.create_index("jobs_by_handle", "jobs", ["handle"])
    op.create_index("jobs_by_model", "jobs", ["model_id", "finished_at"])
    op.create_index("jobs_by_request", "jobs", ["request_id"])
    op.create_index("jobs_by_start", "jobs", ["started_at"])
    op.create_index("jobs_by_state", "jobs", ["state", "position"])
    op.create_table(
        "notes",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "documents",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.Column("asset_id", sa.Text()),
        sa.Column("changed_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "id"),
    )
    op.create_table(
        "assets",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("mime_type", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("width", sa.Integer()),
        sa.Column("height", sa.Integer()),
        sa.Column("duration", sa.Float()),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("temporary", sa.Boolean(), nullable=False),
        sa.Column("starred", sa.Boolean(), nullable=False),
        sa.Column("job_id", sa.Text()),
        sa.Column("job_output", sa.Integer()),
        sa.Column("model_id", sa.Text()),
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("parent_id", sa.Text()),
        sa.Column("derived_format", sa.Text()),
        sa.Column("derived_plugin", sa.Text()),
        sa.Column("derived_operation", sa.Text()),
        sa.Column("maker", sa.Text()),
        sa.Column("source_id", sa.Text()),
        sa.Column("edit", sa.JSON(none_as_null=True)),
        sa.Column("recipe", sa.JSON(none_as_null=True)),
        sa.Column("note", sa.Text()),
        sa.Column("caution", sa.Text()),
        sa.Column("path", sa.Text()),
        sa.Column("trashed_at", sa.Float()),
        sa.Column("linked_until", sa.Float()),
        sa.Column("drive_path", sa.Text()),
        sa.Column("drive_account", sa.Text()),
        sa.Column("drive_expires_at", sa.Float()),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("assets_by_content", "assets", ["sha256"])
    op.create_index("assets_by_id", "assets", ["id"], unique=True)
    op.create_index("assets_by_job", "assets", ["job_id", "job_output"], unique=True)
    key = ["derived_format", "parent_id", "derived_plugin", "derived_operation"]
    op.create_index("assets_by_key", "assets", key, unique=True)
    op.create_index("assets_by_path", "assets", ["path"])
    op.create_index("assets_by_source", "assets", ["source_id"])
    listed = [
        "parent_id",
        "trashed_at",
        "number",
        "run",
        "kind",
        "model_id",
        "owner",
        "starred",
        "created_at",
    ]
    op.create_index("assets_listed", "assets", listed)
    op.create_table(
        "labels",
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("asset_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["asset_id"], ["assets.id"]),
        sa.PrimaryKeyConstraint("kind", "name", "asset_id"),
    )
    op.create_index("labels_by_asset", "labels", ["asset_id"])
    op.execute(
        "CREATE VIRTUAL TABLE asset_words USING fts5"
        "(name, prompt, tags, text, tokenize = 'ascii', prefix = '1 2 3', columnsize = 0)"
    )
    op.create_table(
        "doubtful_calls",
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("sent_at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("job_id", "sent_at"),
    )
    op.create_table(
        "job_inputs",
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("location", sa.Text(), nullable=False),
        sa.Column("asset_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"]),
        sa.PrimaryKeyConstraint("job_id", "location"),
    )
    op.create_index("job_inputs_by_asset", "job_inputs", ["asset_id"])
    op.create_table(
        "agent_calls",
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("tool", sa.Text(), nullable=False),
        sa.Column("about", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
    )
    op.create_index("agent_calls_by_agent", "agent_calls", ["agent", "number"])
    op.create_table(
        "picks",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("asset_ids", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("choice", sa.Text()),
        sa.Column("comment", sa.Text(), nullable=False),
    )
    op.create_index("picks_by_status", "picks", ["status"])

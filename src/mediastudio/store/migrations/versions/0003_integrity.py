"""Damage to stored bytes, released bytes, the key of a job's work, and what recovery knows of a call."""

import sqlalchemy as sa
from alembic import op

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

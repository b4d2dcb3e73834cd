"""Transcripts and answers."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "transcripts",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("asset_id", sa.Text(), sa.ForeignKey("assets.id"), nullable=False),
        sa.Column("maker", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("speakers", sa.Integer(), nullable=False),
        sa.Column("missing_parts", sa.JSON(), nullable=False),
        sa.Column("changed_at", sa.Float(), nullable=False),
        sa.Column("corrected", sa.Text()),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("original", sa.Text(), nullable=False),
    )
    op.create_index("transcripts_by_asset", "transcripts", ["asset_id"])
    op.create_table(
        "answers",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("asset_id", sa.Text(), sa.ForeignKey("assets.id")),
        sa.Column("link", sa.Text()),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("model_name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("truncated", sa.Boolean(), nullable=False),
        sa.Column("start", sa.Float(), nullable=False),
        sa.Column("analyzed_seconds", sa.Float()),
        sa.Column("next_start", sa.Float()),
        sa.Column("usage", sa.JSON(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
    )
    op.create_index("answers_by_asset", "answers", ["asset_id"])
    op.create_index("answers_by_link", "answers", ["link"])

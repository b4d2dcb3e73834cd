"""The tool that asks the person to choose."""

from typing import Annotated

from pydantic import Field

from mediastudio.agents.pick import Pick
from mediastudio.endpoint.replies import Reply
from mediastudio.endpoint.schemas import extended, text
from mediastudio.endpoint.tool import Arguments, AssetId, Effect, NonBlankText, ToolCall, Wait, tool
from mediastudio.endpoint.tools.job_replies import JOB_ROW, PICK_FIELDS, PICK_MESSAGE, pick_reply
from mediastudio.endpoint.waiting import wait_for


class PickArguments(Arguments):
    question: Annotated[NonBlankText, Field(description="Shown as plain text.")]
    asset_ids: Annotated[list[AssetId], Field(min_length=1, max_length=12, description="The candidates.")]
    wait_seconds: Wait = 45


@tool("Ask the person to pick", Effect.ADDS, extended(JOB_ROW, {}, PICK_FIELDS | {"message": text()}))
async def studio__ask_to_pick(call: ToolCall, given: PickArguments) -> Reply:
    """Shows pictures, clips, sounds or documents in the person's window with your question, and returns their
    `choice` and `comment`. Use it where taste decides, and before costly work. If the status is `running`,
    the question stays open: give its `job_id` to media__get_result. Fails with `no_window` if the window is
    closed."""
    candidates = [await call.studio.drive.find(call.agent, asset_id) for asset_id in given.asset_ids]
    pick = await call.studio.picks.ask(call.agent, given.question, candidates)
    return await await_pick(call, pick, given.wait_seconds)


async def await_pick(call: ToolCall, pick: Pick, seconds: float) -> Reply:
    pick = await wait_for(
        call, pick, seconds, is_over=lambda now: not now.is_open, describe=lambda _now: PICK_MESSAGE
    )
    return pick_reply(pick)

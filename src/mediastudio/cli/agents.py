"""The `agents` command, which manages who may call the MCP endpoint."""

import datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import click

from mediastudio.agents.configs import CLIENTS
from mediastudio.catalog.money import credits_text, number_text, read_credits
from mediastudio.cli.options import json_option, parsed_with
from mediastudio.cli.output import print_json, print_table, tell
from mediastudio.cli.studio_access import in_studio
from mediastudio.library.amounts import counted
from mediastudio.studio.jobs.results import timestamp

if TYPE_CHECKING:
    from mediastudio.studio.agents.operations import AgentStatus
    from mediastudio.studio.studio import Studio


allowance_option = click.option(
    "--allowance",
    callback=parsed_with(read_credits),
    metavar="CREDITS",
    help="What it may spend in a day without asking.",
)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def agents(context: click.Context, as_json: bool) -> None:
    """List the agents that may call the MCP endpoint, or add, change or revoke one."""
    if context.invoked_subcommand is None:
        _show(in_studio(lambda studio: studio.agents.standings()), as_json)


@agents.command()
@click.argument("name")
@allowance_option
@json_option
def add(name: str, allowance: Decimal | None, as_json: bool) -> None:
    """Add an agent, and print its token."""
    agent = in_studio(lambda studio: studio.agents.add(name, allowance))
    if as_json:
        print_json({"name": agent.name, "token": agent.token})
    else:
        click.echo(agent.token)
        tell("`mediastudio agents config NAME CLIENT` prints a configuration with this token.")


@agents.command("set")
@click.argument("name")
@allowance_option
@click.option("--usual-allowance", is_flag=True, help="Follow MEDIASTUDIO_AGENT_ALLOWANCE again.")
@click.option(
    "--sees-others/--no-sees-others", default=None, help="Whether it sees other agents' temporary files."
)
@json_option
def set_(
    name: str, allowance: Decimal | None, usual_allowance: bool, sees_others: bool | None, as_json: bool
) -> None:
    """Change an agent's allowance, or what it sees."""
    if usual_allowance and allowance is not None:
        raise click.UsageError("Give --allowance or --usual-allowance, not both.")
    changes: dict[str, Any] = {}
    if usual_allowance or allowance is not None:
        changes["allowance"] = allowance
    if sees_others is not None:
        changes["sees_others"] = sees_others
    if not changes:
        raise click.UsageError("Give --allowance, --usual-allowance, --sees-others or --no-sees-others.")

    async def work(studio: "Studio") -> "list[AgentStatus]":
        agent = await studio.agents.change(name, **changes)
        return [status for status in await studio.agents.standings() if status.agent == agent]

    _show(in_studio(work), as_json)


@agents.command()
@click.argument("name")
@json_option
def revoke(name: str, as_json: bool) -> None:
    """End an agent's token, and cancel its jobs that have cost nothing. `default` gets a new token."""
    canceled = in_studio(lambda studio: studio.agents.revoke(name))
    if as_json:
        print_json({"revoked": name, "canceled_jobs": canceled})
    else:
        tell(f"Revoked {name}." + (f" Canceled {counted(canceled, 'job')}." if canceled else ""))


@agents.command()
@click.argument("name")
@click.argument("client", type=click.Choice([*CLIENTS], case_sensitive=False))
@click.option(
    "--stdio", is_flag=True, help="Go through `mediastudio mcp`, which starts the studio if need be."
)
@json_option
def config(name: str, client: str, stdio: bool, as_json: bool) -> None:
    """Print a ready configuration for a client."""

    async def work(studio: "Studio") -> None:
        text = await studio.agents.config(name, client, stdio)
        if as_json:
            print_json({"config": text})
        else:
            click.echo(text)
        tell(CLIENTS[client].where)
        uses_bridge = stdio or CLIENTS[client].needs_bridge
        if not uses_bridge and not await studio.agents.serving_url():
            tell("Nothing is serving at that URL. Open the window, run `mediastudio serve`, or use --stdio.")

    in_studio(work)


@agents.command()
@click.argument("name")
@json_option
def calls(name: str, as_json: bool) -> None:
    """List an agent's recent calls."""
    recent = in_studio(lambda studio: studio.agents.calls(name))
    if as_json:
        print_json({"calls": [call._asdict() | {"at": timestamp(call.at)} for call in recent]})
    elif recent:
        print_table([(_when(call.at), call.tool, call.outcome, call.about) for call in recent])
    else:
        tell("It has made no calls.")


def _show(statuses: "list[AgentStatus]", as_json: bool) -> None:
    if as_json:
        print_json({"agents": [_status_json(status) for status in statuses]})
    else:
        print_table([_status_row(status) for status in statuses])


def _status_row(status: "AgentStatus") -> tuple[str, ...]:
    return (
        status.agent.name,
        f"{number_text(status.used)} of {credits_text(status.allowance)} today",
        f"last call {_when(status.last_seen)}" if status.last_seen else "no calls",
        "sees other agents' files" if status.agent.sees_others else "",
    )


def _status_json(status: "AgentStatus") -> dict[str, Any]:
    return {
        "name": status.agent.name,
        "allowance": float(status.allowance),
        "used_today": float(status.used),
        "sees_others": status.agent.sees_others,
        "last_call": timestamp(status.last_seen) if status.last_seen else None,
    }


def _when(moment: float) -> str:
    return f"{datetime.datetime.fromtimestamp(moment):%Y-%m-%d %H:%M:%S}"

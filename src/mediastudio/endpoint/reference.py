"""Writes `docs/tools.md` from the tools themselves. A test fails if the two differ."""

import json
from pathlib import Path

from mediastudio.endpoint.schemas import ASSET, Json
from mediastudio.endpoint.tool import Tool
from mediastudio.endpoint.tools import TOOLS

_HEAD = """# Tool reference

`python -m mediastudio.endpoint.reference` writes this page from the code, and a test keeps the two the same.
[Agents](agents.md) explains connecting, errors and limits. A name in bold is required, or always present."""


def reference() -> str:
    asset = f"## An asset\n\n{_table('Field', ASSET)}"
    return "\n\n".join([_HEAD, *map(_section, TOOLS.values()), asset]) + "\n"


def _section(tool: Tool) -> str:
    result = tool.result
    is_asset = ASSET["properties"].keys() <= result["properties"].keys()
    own = {
        name: part
        for name, part in result["properties"].items()
        if not is_asset or name not in ASSET["properties"]
    }
    gives = ["Gives [an asset](#an-asset)" + (", and:" if own else ".")] if is_asset else []
    gives += [_table("Result", result | {"properties": own})] if own else []
    parts = [
        f"## `{tool.name}`",
        f"{tool.effect.value}. {tool.description}",
        _table("Argument", tool.input_schema),
    ]
    return "\n\n".join(parts + gives)


def _table(heading: str, schema: Json) -> str:
    lines = [f"| {heading} | Type | Meaning |", "|---|---|---|"]
    for name, field in schema["properties"].items():
        shown = f"**`{name}`**" if name in schema.get("required", ()) else f"`{name}`"
        default = f" Default {json.dumps(field['default'])}." if "default" in field else ""
        lines.append(f"| {shown} | {_type(field)} | {(field.get('description', '') + default).strip()} |")
    return "\n".join(lines)


def _type(field: Json) -> str:
    if "enum" in field:
        return ", ".join(f"`{choice}`" for choice in field["enum"])
    if "items" in field:
        return f"list of {_type(field['items'])}"
    if "properties" in field:
        is_asset = "uri" in field["properties"]
        own = ", ".join(
            f"`{name}`" for name in field["properties"] if not is_asset or name not in ASSET["properties"]
        )
        return f"assets{f' with {own}' if own else ''}" if is_asset else f"{{{own}}}"
    span = f", {field['minimum']} to {field['maximum']}" if "maximum" in field else ""
    return " or ".join(option.get("type", "any") for option in field.get("anyOf", [field])) + span


if __name__ == "__main__":
    Path("docs/tools.md").write_text(reference(), encoding="utf-8")

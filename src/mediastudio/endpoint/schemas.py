"""Builders for the JSON Schemas of tools' results, and the schemas that several tools share."""

from typing import Any

from mediastudio.studio.jobs.results import Json as Json


def typed(kind: str, description: str = "", nullable: bool = False, **more: Any) -> Json:
    # Some clients know only one type for a value, and refuse a list of them.
    typed = {"anyOf": [{"type": kind}, {"type": "null"}]} if nullable else {"type": kind}
    return typed | ({"description": description} if description else {}) | more


def text(description: str = "", nullable: bool = False) -> Json:
    return typed("string", description, nullable)


def record(required: Json, optional: Json | None = None) -> Json:
    return {"type": "object", "properties": required | (optional or {}), "required": [*required]}


def extended(shape: Json, required: Json, optional: Json | None = None) -> Json:
    fields = shape["properties"] | required | (optional or {})
    return shape | {"properties": fields, "required": [*shape["required"], *required]}


def rows(shape: Json, description: str = "") -> Json:
    return typed("array", description, items=shape)


NEXT_CURSOR = text("Give it as `cursor` for the next page. Null on the last.", nullable=True)
ASSET = record(
    {
        "asset_id": text("Give it to any tool, or as a model's file input."),
        "filename": text(),
        "mimeType": text(),
        "size": typed("integer", "In bytes."),
        "path": text("Its place in the library, not on the disk. Under `tmp/` it is temporary."),
        "uri": text("A link for a plain GET, with no token."),
        "expiresAt": text("When the link ends."),
        "mode": text("`data_url` or `local`: where its bytes are stored."),
    },
    {
        "id": text(),
        "file_id": text(),
        "kind": text("`image`, `video`, `audio`, `document` or `unknown`."),
        "width": typed("integer"),
        "height": typed("integer"),
        "duration": typed("number", "In seconds."),
        "local_path": text("A copy on this computer, in a cache. Copy it to your own folder to keep it."),
        "local_path_error": text("Why there is no `local_path`."),
        "damage": text("`damaged` or `missing`, once its stored bytes have been found so."),
        "parent_id": text("What it is a derivative of."),
        "note": text("Why a document has no text."),
        "caution": text("Why it is not cleared for commercial work. Tell the person."),
        "recovered": typed(
            "boolean", "It may be a colleague's. No job takes it until the person confirms it."
        ),
    },
)


def output_schema(result: Json) -> Json:
    """What `tools/list` publishes: the types of a result's own fields. `docs/tools.md` has the rest.

    With its descriptions and its rows' fields it would take more of a model's context than all else there.
    Some clients check a failure against it too.
    """
    fields = {name: _type_alone(field) for name, field in result["properties"].items()}
    either = [{"required": result["required"]}, {"required": ["error"]}]
    return {"type": "object", "properties": fields | {"error": {"type": "object"}}, "anyOf": either}


def _type_alone(field: Json) -> Json:
    """A field that may be null is left open."""
    return {"type": field["type"]} if "type" in field else {}

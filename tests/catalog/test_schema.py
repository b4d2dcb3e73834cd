import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mediastudio.catalog.fields import Kind
from mediastudio.catalog.form import Form, without_withheld

TEXT = {"type": "string"}


def form(root=None, **properties):
    return Form({"type": "object", "properties": properties} | (root or {}))


def messages(schema, value):
    return [str(problem) for problem in form(a=schema).check({"a": value})]


def test_required_and_common_fields_come_first_in_hinted_order():
    names = ["steps", "seed", "style", "sampler", "prompt", "num_images", "mask_url"]
    hints = {"x-fal-order-properties": ["sampler", "mask_url", "nonexistent", "steps"], "required": ["style"]}
    first, rest = form(hints, **dict.fromkeys(names, TEXT) | {"seed": {"type": "integer"}}).sections()
    assert [field.name for field in first] == ["prompt", "style", "mask_url", "num_images", "seed"]
    assert [field.name for field in rest] == ["sampler", "steps"]


def test_safety_keys_are_neither_shown_nor_required_nor_sent():
    keys = [
        "enable_safety_checker",
        "safety_tolerance",
        "moderation_level",
        "allow_NSFW",
        "sync_mode",
        "safe",
    ]
    made = form({"required": ["safety_tolerance"]}, **dict.fromkeys(keys, TEXT))
    assert [field.name for field in made.fields] == ["safe"]
    assert made.check({}) == []
    assert without_withheld({"safe": 1, "x": [dict.fromkeys(keys, 1)]}) == {"safe": 1, "x": [{"safe": 1}]}


@pytest.mark.parametrize(
    ("name", "schema", "media"),
    [
        ("image_url", TEXT, "image"),
        ("reference_image_urls", {"type": "array", "items": TEXT}, "image"),
        ("mask_video_url", {"anyOf": [TEXT, {"type": "null"}]}, "video"),
        ("video_first_frame_url", TEXT, "image"),
        ("garment_image", TEXT, "image"),
        ("source", {"type": "array", "items": TEXT | {"_fal_ui_field": "audio"}}, "audio"),
        ("source", {"anyOf": [TEXT | {"ui": {"field": "image_mask"}}, {"type": "null"}]}, "image"),
        ("config_url", TEXT, ""),
        ("curl", TEXT, None),
        ("image_url", TEXT | {"enum": ["a"]}, None),
    ],
)
def test_file_fields_are_known_by_name_or_hint(name, schema, media):
    assert form(**{name: schema}).fields[0].file_media == media


@pytest.mark.parametrize(
    "root",
    [{"$defs": {"S": TEXT}}, {"components": {"schemas": {"S": TEXT}}}, {"definitions": {"S": TEXT}}],
)
def test_a_reference_into_components_is_found_wherever_its_definition_is(root):
    assert form(root, a={"$ref": "#/components/schemas/S"}).fields[0].kind is Kind.TEXT


def test_a_recursive_type_keeps_its_first_level():
    node = {"properties": {"name": TEXT, "child": {"$ref": "#/$defs/N"}}}
    made = form({"$defs": {"N": node}}, tree={"$ref": "#/$defs/N"})
    assert [child.kind for child in made.fields[0].children] == [Kind.TEXT, Kind.JSON]
    assert made.check({"tree": {"child": {"child": {}}}}) == []


def test_references_that_multiply_are_cut_short():
    defs = {
        f"d{n}": {"properties": {k: {"$ref": f"#/$defs/d{n + 1}"} for k in "abcdefgh"}} for n in range(20)
    }
    made = form({"$defs": defs}, prompt=TEXT, bomb={"$ref": "#/$defs/d0"})
    assert made.prompt.kind is Kind.TEXT and len(json.dumps(made.root.schema)) < 2_000_000


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        ({"type": "number", "multipleOf": 0.05}, 0.15, None),
        ({"type": "number", "multipleOf": 0.05}, 0.16, "a: Must be a multiple of 0.05."),
        ({"type": "integer", "multipleOf": 0.5}, 10**400, None),
        ({"type": "integer", "exclusiveMinimum": 0}, 0, "a: Must be more than 0."),
        ({"type": "integer", "nullable": True}, None, None),
        ({"type": ["integer", "null"], "max": 3}, 4, "a: Must be at most 3."),
        ({"type": "integer"}, True, "a: Must be a whole number."),
        ({"type": "number"}, float("nan"), "a: Must be a finite number."),
        ({"anyOf": [{"type": "object"}, {"type": "number"}], "le": 4}, 5, "a: Must be at most 4."),
        ({"enum": ["5", "10"]}, 5, 'a: Must be one of "5", "10".'),
        ({"const": 4}, 4, None),
        (TEXT | {"pattern": "(", "minLength": "3"}, "x", None),
        (TEXT, "\udc80", "a: Has bytes that are not valid UTF-8."),
        ({"allOf": [TEXT, {"maxLength": 1}]}, "xy", "a: Can have at most 1 characters."),
        (
            {"oneOf": [{"enum": ["s"]}, {"properties": {"w": {"minimum": 1}}}]},
            {"w": 0},
            "a.w: Must be at least 1.",
        ),
        ({"anyOf": [{"enum": ["s"]}, {"type": "object"}]}, "t", 'a: Must be one of "s", or an object.'),
    ],
)
def test_validation(schema, value, expected):
    assert messages(schema, value) == ([expected] if expected else [])


def test_input_past_the_limits_is_refused():
    deep = []
    for _ in range(5000):
        deep = [deep]
    assert "32 levels" in messages({}, deep)[0]
    assert "4,000,000 characters" in messages(TEXT, "x" * 4_000_001)[0]


@pytest.mark.parametrize(
    ("bounds", "low", "high"),
    [
        ({}, 1, 2**31 - 1),
        ({"maximum": 3}, 1, 3),
        ({"exclusiveMinimum": 9, "maximum": 10}, 10, 10),
        ({"maximum": 2**64}, 1, 2**31 - 1),
    ],
)
def test_a_drawn_seed_is_within_bounds(bounds, low, high):
    made = form(seed={"type": "integer", "default": 42} | bounds)
    assert all(low <= made.with_seed({})["seed"] <= high for _ in range(200))
    assert made.with_seed({"seed": 0}) == {"seed": 0}


KEYS = "type enum const anyOf oneOf allOf $ref items prefixItems properties required default examples title"
KEYS += (
    " minimum maximum multipleOf pattern nullable x-fal ui x-fal-order-properties additionalProperties a seed"
)
WORDS = st.sampled_from(
    [*KEYS.split(), "string", "integer", "array", "object", "null", "#", "#/properties/a"]
)
JUNK = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers(-2, 5) | st.floats(-2, 2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=20,
)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.dictionaries(WORDS, JUNK, max_size=4), st.dictionaries(WORDS, JUNK, max_size=3), JUNK)
def test_no_schema_breaks_the_form_or_its_sound_fields(odd, root, value):
    made = Form({"properties": {"prompt": TEXT, "a": odd}})
    assert [problem.location for problem in made.check({"prompt": 1})] == [("prompt",)]
    for tried in (made, Form(root)):
        assert all(problem.message for problem in tried.check({"a": value}))
        assert all(isinstance(file.value, str) for file in tried.files({"a": value}))

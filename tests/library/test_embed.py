import base64
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mediastudio.library.asset import Asset
from mediastudio.library.embed import embed
from mediastudio.media.info import MediaInfo
from tests.library.helpers import LARGE, SMALL, text

LINK = "http://127.0.0.1:1/assets/a%20b"
PIECES = [*"a語\\`*_[]()<>&\"'!|~#$", "](x)", "<script>", "&amp;", '" onplay="', "a b"]


def shown(mime_type, name="a", link=LINK, data_url=None):
    return embed(Asset("ast_1", name, MediaInfo(mime_type, 640, 360), 12_345, "", "local", 0), link, data_url)


class Tags(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags = []
        self.text = ""
        self.feed(MarkdownIt().enable("strikethrough").renderInline(markdown))
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("mime_type", "expected"),
    [
        ("image/png", f"![a]({LINK})"),
        ("audio/wav", f'<audio controls src="{LINK}" title="a"></audio>'),
        ("video/mp4", f'<video controls src="{LINK}" title="a" width="640" height="360"></video>'),
        ("application/pdf", f"[a]({LINK}) · 12.3 kB"),
        ("text/html", f"[a]({LINK}) · 12.3 kB"),
        ("model/gltf-binary", f"[a]({LINK})"),
    ],
)
def test_each_media_type_has_its_embed(mime_type, expected):
    assert shown(mime_type) == expected


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join))
def test_any_name_is_shown_as_itself(name):
    card = Tags(shown("text/plain", name))
    assert card.tags == [("a", {"href": LINK})] and card.text == f"{name} · 12.3 kB"
    assert Tags(shown("audio/wav", name)).tags == [("audio", {"controls": None, "src": LINK, "title": name})]
    [(tag, attributes)] = (image := Tags(shown("image/png", name))).tags
    assert (tag, attributes["src"], image.text) == ("img", LINK, "")


def test_a_link_cannot_break_out():
    assert Tags(shown("text/plain", link='http://x/a) <b>"')).tags == [
        ("a", {"href": "http://x/a%29%20%3Cb%3E%22"})
    ]


@pytest.mark.parametrize("mime_type", ["text/html", "application/octet-stream"])
def test_a_data_url_is_never_a_links_target(mime_type):
    assert "data:" not in shown(mime_type, data_url="data:text/html;base64,AA")
    with pytest.raises(ValueError, match="must not be a link"):
        shown(mime_type, link="data:text/html;base64,AA")


async def test_only_media_in_the_database_is_self_contained(studio):
    small, large = [await studio.assets.import_bytes(body, "a") for body in (SMALL, LARGE)]
    inline = f"![a.png](data:image/png;base64,{base64.b64encode(SMALL).decode()})"
    assert await studio.assets.embed(small, LINK) == await studio.assets.embed(small) == inline
    assert await studio.assets.embed(large, LINK) == f"![a.png]({LINK})"
    note = await text(studio)
    file = (await studio.assets.path(note)).as_uri()
    assert await studio.assets.embed(note) == f"[note.txt]({file}) · 10 bytes"

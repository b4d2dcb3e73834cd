import sys

import pytest
import soundfile

from mediastudio.library.extending import Produced
from mediastudio.media.info import WORD, MediaInfo
from tests.library.helpers import AGENT, Maker, content, names, picture, refused, text
from tests.support import ordinary, samples
from tests.support.driving import make, submit
from tests.support.standin_models import ANIMATE, PICTURES

PICTURE_TYPES = {"png": "image/png", "jpg": "image/jpeg", "webp": "image/webp"}
SOUND_TYPES = {
    "wav": "audio/wav",
    "mp3": "audio/mpeg",
    "flac": "audio/flac",
    "opus": "audio/ogg",
    "m4a": "audio/mp4",
}
VIDEO_TYPES = {"mp4": "video/mp4", "webm": "video/webm", "gif": "image/gif"}


@pytest.mark.parametrize(
    ("name", "build", "formats"),
    [
        ("a b.c.heic", ordinary.PICTURES["sideways.heic"], PICTURE_TYPES),
        ("a b.c.wav", samples.tone, SOUND_TYPES),
        ("a b.c.mp4", lambda: samples.clip(1), VIDEO_TYPES | PICTURE_TYPES | SOUND_TYPES),
        ("a b.c.pdf", lambda: ordinary.pdf("Words"), {"md": "text/markdown"}),
        ("a b.c.docx", lambda: ordinary.word("Words"), {"md": "text/markdown"}),
        ("a b.c.md", lambda: b"Words", {"docx": WORD}),
    ],
)
async def test_each_built_in_format_is_offered_by_name_and_made(studio, name, build, formats):
    parent = await studio.assets.import_bytes(build(), name)
    offers = await studio.conversions.offers(parent)
    assert [offer.key.format for offer in offers] == [*formats]
    assert all(offer.name.lower() != offer.key.format for offer in offers)
    for format, mime_type in formats.items():
        made = await studio.conversions.convert(parent.id, format)
        assert (made.filename, made.info.mime_type) == (f"a b.c.{format}", mime_type)
        assert made.size == len(await content(studio, made))
        assert made.kind == "audio" or made.info.width == parent.info.width
    assert len(await studio.conversions.derivatives(parent)) == len(formats)
    assert await names(studio) == [name]


async def test_a_menu_for_several_offers_each_format_once_and_none_its_own(studio):
    chosen = [await picture(studio, "a"), await picture(studio, "b"), await text(studio)]
    offers = await studio.conversions.offers_for_any(chosen)
    assert [offer.name for offer in offers] == ["JPEG picture", "WebP picture", "Word document"]


async def test_markdown_too_long_for_word_is_refused(studio):
    with refused("too_large", "limit for a Word file is 4,000,000"):
        await studio.conversions.convert((await text(studio, "." * 4_000_001, "a.md")).id, "docx")


async def test_wav_is_16_bit_whatever_its_source(studio):
    deep = await studio.assets.import_bytes(ordinary.SOUNDS["24-bit.flac"](), "a")
    made = await studio.conversions.convert(deep.id, "wav")
    assert soundfile.info(await studio.assets.path(made)).subtype == "PCM_16"


async def test_a_format_that_is_not_on_offer_lists_those_that_are(studio):
    photo = await picture(studio)
    with refused("unsupported_format", "photo.png to mp3. It converts to png, jpg, webp"):
        await studio.conversions.convert(photo.id, "mp3")
    assert (await studio.conversions.convert(photo.id, ".JPEG")).filename == "photo.jpg"


async def test_making_it_again_replaces_it_under_the_same_id(studio):
    photo = await picture(studio)
    before = await content(studio, first := await studio.conversions.convert(photo.id, "jpg"))
    second = await studio.conversions.convert(photo.id, "jpg", {"width": 16})
    assert await studio.conversions.derivatives(photo) == [second]
    assert (second.id, second.info.width) == (first.id, 16) and await content(studio, second) != before


async def test_two_producers_of_one_format_give_two_derivatives(studio, plug_in):
    plug_in([Maker("one"), Maker("two")])
    note = await text(studio)
    made = [await studio.conversions.convert(note.id, "md", plugin=name) for name in ("one", "two", "two")]
    assert await studio.conversions.derivatives(note) == [made[0], made[2]]
    assert [each.derivation for each in made[:2]] == [("md", "one", "make"), ("md", "two", "make")]
    with refused("producer_not_found", "No plugin named three makes md .* one, two"):
        await studio.conversions.convert(note.id, "md", plugin="three")


async def test_an_extension_shortlists_a_producer_and_the_service_works_out_the_rest(studio, plug_in):
    drawn = Produced(samples.picture(), "Image/PNG; x=1", 320, 240)
    seen = []
    maker = Maker(
        types=(), format="png", make=lambda _source, options: seen.append(options["depth"]) or drawn
    )
    maker.source_extensions = (".DOT",)
    plug_in([maker])
    graph = await text(studio, name="graph.dot")
    made = await studio.conversions.convert(graph.id, "png", {"depth": 1})
    assert (made.filename, made.kind, made.size, seen) == ("graph.png", "image", len(drawn.content), [1])
    assert made.info == MediaInfo("image/png", 320, 240)
    assert [offer.key.format for offer in await studio.conversions.offers(await text(studio))] == ["docx"]


async def test_a_producer_may_hand_back_its_source(studio, plug_in):
    plug_in([Maker(make=lambda source, _options: Produced(source.path, "text/markdown"))])
    made = await studio.conversions.convert((note := await text(studio, "." * 2_000_000)).id, "md")
    assert await content(studio, made) == await content(studio, note) == b"." * 2_000_000


@pytest.mark.parametrize(
    ("fail", "words"),
    [
        (lambda *_: {}["font"], "shout could not make shout md of note.txt: 'font'"),
        (lambda *_: sys.exit("bad input"), "bad input"),
        (lambda *_: Produced(b"", "text/markdown"), "no content"),
        (lambda *_: Produced(b"x", "md"), "no MIME type"),
        (lambda *_: None, "could not make"),
    ],
)
async def test_a_failed_remake_is_a_plain_failure_and_leaves_the_old_one_whole(studio, plug_in, fail, words):
    plug_in([maker := Maker()])
    old = await studio.conversions.convert((note := await text(studio)).id, "md")
    maker.make = fail
    with refused("producer_failed", words):
        await studio.conversions.convert(note.id, "md")
    assert await studio.conversions.derivatives(note) == [old]
    assert await content(studio, old) == b"SOME WORDS" and list(studio.folder.scratch.iterdir()) == []


@pytest.mark.parametrize(
    "use",
    [
        lambda studio, old: studio.curation.set_starred([old.id], True),
        lambda studio, old: studio.conversions.edit(old, "crop", {"width": 8}),
        lambda studio, old: submit(studio, ANIMATE, prompt="Go", image_url=old.id),
    ],
    ids=["starred", "edited", "input"],
)
async def test_one_that_is_in_use_becomes_an_asset_of_its_own(connected, use):
    await connected.jobs.set_paused(True)
    photo = await picture(connected)
    before = await content(connected, old := await connected.conversions.convert(photo.id, "jpg"))
    await use(connected, old)
    new = await connected.conversions.convert(photo.id, "jpg", {"width": 16})
    assert new.id != old.id and await connected.conversions.derivatives(photo) == [new]
    assert "photo.jpg" in await names(connected, "photo") and await content(connected, old) == before
    assert (photo.id, old.id) in (await connected.browsing.lineage(await connected.assets.get(old.id))).edges


async def test_it_inherits_the_owner_and_whether_it_is_temporary(studio):
    made = await studio.conversions.convert((await picture(studio, owner=AGENT)).id, "jpg")
    assert (made.owner, made.temporary) == (AGENT, True)


async def test_it_never_inherits_the_job_the_prompt_the_star_or_a_link(connected):
    job = await make(connected, PICTURES, prompt="Hills")
    [result] = job.assets
    await connected.curation.set_starred([result.id], True)
    made = await connected.conversions.convert(result.id, "jpg")
    assert result.drive and (made.job_id, made.model_id, made.drive) == (None, None, None)
    assert not made.starred and not made.temporary and await connected.recipes.of_asset(made) is None
    assert [asset.id for asset in (await connected.jobs.get(job.id)).assets] == [result.id]


async def test_converting_many_reports_the_one_that_cannot_be(studio):
    chosen = [(await picture(studio)).id, (await text(studio)).id, "ast_gone"]
    done, failures = await studio.conversions.convert_all(chosen, "webp")
    assert [asset.filename for asset in done] == ["photo.webp"]
    assert [(name, error.code) for name, error in failures] == [
        ("note.txt", "unsupported_format"),
        ("ast_gone", "asset_not_found"),
    ]

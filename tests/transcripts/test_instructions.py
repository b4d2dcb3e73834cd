import random

import pytest

from mediastudio.errors import StudioError
from mediastudio.transcripts.agent_change import AgentChange
from mediastudio.transcripts.cue_list import cue_list
from mediastudio.transcripts.instructions import followed, read_instructions
from mediastudio.transcripts.reverting import recorded, with_changes_undone
from mediastudio.transcripts.stored import packed, unpacked
from mediastudio.transcripts.transcript import text_of
from tests.support.transcripts import INTERVIEW, spoken

pytestmark = pytest.mark.fast


def after(transcript, *changes):
    return followed(transcript, read_instructions(changes)).transcript


@pytest.mark.parametrize(
    ("said", "words", "to", "expected"),
    [
        ("At “Stornaway.” Yes", "stornaway", "Stornoway", "At “Stornoway.” Yes"),
        ("It was winter. So", "winter", "winter,", "It was winter, So"),
        ("It was winter, then", "winter,", "winter", "It was winter then"),
        ("So, um, we began", "um", "", "So, we began"),
        ("¿Dónde empezó?", "dónde empezó", "Cuándo terminó", "¿Cuándo terminó?"),
        ("今日は天気がいい。", "天気", "電気", "今日は電気がいい。"),
    ],
)
def test_a_correction_keeps_the_punctuation_that_it_does_not_mention(said, words, to, expected):
    assert after(spoken(said), {"do": "correct", "words": words, "to": to}).text == expected


def random_change(chance, transcript):
    own = chance.choice([transcript, *transcript.translations])
    first = chance.randrange(len(own.words))
    passage = own.words[first : first + chance.randint(1, 9)]
    quote = {"words": text_of(passage), "at": passage[0].start}
    language = {} if own is transcript else {"language": own.language}
    text = " ".join(chance.choices(["new", "other\n", "words.", "<i>", "天気"], k=chance.randrange(5)))
    start = round(chance.uniform(0, 10), 2)
    return chance.choice(
        [
            {"do": "correct", "to": text, **quote, **language},
            {"do": "cue", "italic": True, **quote, **language},
            {"do": "cue", "start": start, "end": start + 1, "text": text, **quote, **language},
            {"do": "cue", "automatic": True, **quote, **language},
            {"do": "shift_cues", "seconds": chance.choice([-0.1, 0.3]), **language},
            {"do": "chapter", "title": text, **quote},
            {"do": "translate", "language": "fr", "texts": {chance.randint(1, 4): text}},
            {"do": "translate", "language": "de", "cues": [{"start": start, "end": start + 2, "text": text}]},
        ]
    )


def as_seen(transcript):
    cues = [(cue.start, cue.end, cue.text, cue.italics) for cue in cue_list(transcript)]
    return transcript.words, cues, transcript.edit, [as_seen(each) for each in transcript.translations]


@pytest.mark.parametrize("seed", range(40))
def test_any_changes_are_undone_in_turn(seed):
    chance = random.Random(seed)
    versions = [unpacked(packed(spoken(*INTERVIEW)))]
    while len(versions) < 9:
        before = versions[-1]
        try:
            changed = after(before, random_change(chance, before))
        except StudioError:
            continue
        note = AgentChange(str(len(versions)), "Editor", len(versions), (), ())
        versions.append(unpacked(packed(recorded(before, changed, note))))
    transcript = versions.pop()
    while versions:
        transcript = with_changes_undone(transcript, [str(len(versions))])
        assert as_seen(transcript) == as_seen(versions.pop())

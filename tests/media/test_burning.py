import numpy as np
import pytest
from PIL import Image

from mediastudio.errors import StudioError
from mediastudio.media.progress import unreported
from mediastudio.timeline.model import Caption, CaptionStyle
from mediastudio.timeline.renderer import render
from mediastudio.timeline.sources import captioned
from tests.media.measures import flash_of, frames_of, tone_of
from tests.support import ordinary, samples
from tests.support.ordinary import CUE, SECONDS, SIZE
from tests.support.samples import write_video


def burn_captions(source, captions, target, report):
    render(captioned(source, [Caption(*caption) for caption in captions], CaptionStyle()), target, report)


def drawn_on(picture):
    """The rows and columns that are no longer grey, and the extremes of light there."""
    light = np.asarray(picture.convert("L"), int)
    return *np.nonzero(np.abs(light - 128) > 40), light.min(), light.max()


@pytest.mark.parametrize("size", [(480, 270), (270, 480)])
def test_captions_show_at_their_times_near_the_bottom(tmp_path, size):
    write_video(source := tmp_path / "grey.mp4", [Image.new("RGB", size, "grey")] * 10, 10)
    captions = [
        (0.7, 0.8, "Too"),
        (0.2, 0.4, "A line with all of its forty-two letters, \n#and <b>"),
        (0.6, 0.9, "Hi"),
    ]
    burn_captions(source, captions, target := tmp_path / "burned.mp4", (reports := []).append)
    marks = [drawn_on(picture) for _, picture in frames_of(target)]
    assert [place for place, (rows, *_) in enumerate(marks) if len(rows)] == [2, 3, 6, 7, 8]
    rows, columns, darkest, lightest = marks[2]
    assert size[1] * 0.6 < rows.min() < rows.max() < size[1] * 0.96
    assert 0 < columns.min() == pytest.approx(size[0] - columns.max(), abs=4)
    assert darkest < 50 and lightest > 220
    assert marks[7][0].min() < marks[6][0].min() - 8  # Two at once take two lines.
    assert reports == sorted(reports) and len(set(reports)) >= 10 and reports[-1] == 1


def test_a_turned_video_comes_out_upright_and_in_step_with_its_sound(put, tmp_path):
    burn_captions(put(ordinary.film(turn=90)), [(0, 0.5, "Hi")], target := tmp_path / "a.mp4", unreported)
    frames = frames_of(target)
    (tone, length, _) = tone_of(target)
    assert frames[0][1].size == SIZE
    assert (flash_of(frames), tone, length) == pytest.approx((CUE, CUE, SECONDS), abs=0.05)


def test_what_cannot_be_drawn_is_refused_before_any_encoding(put, tmp_path):
    target = tmp_path / "a.mp4"
    with pytest.raises(StudioError, match="has no picture"):
        burn_captions(put(samples.tone()), [(0, 1, "Hi")], target, unreported)
    with pytest.raises(StudioError, match="No font"):
        burn_captions(put(samples.clip()), [(1.5, 2, "\U00018b00")], target, pytest.fail)
    assert not target.exists()

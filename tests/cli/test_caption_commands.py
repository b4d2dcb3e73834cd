import mediastudio
from tests.support import samples

SUBTITLES = "1\n00:00:00,200 --> 00:00:01,500\nHello there.\n"


def burned_styles(client):
    return [job.input["style"] for job in client.jobs.recent() if "style" in job.input]


def test_the_command_line_and_the_client_save_a_style_and_override_it(run, tmp_path):
    samples.saved(tmp_path / "boat.mp4", samples.clip())
    (tmp_path / "boat.srt").write_text(SUBTITLES)
    assert run("captions")["style"] == "boxed"
    saved = run("captions", "highlight", "size=1.2", "highlight-colour=#0a0")
    assert saved == run("captions") and (saved["size"], saved["highlight_colour"]) == (1.2, "#00aa00")
    importing = ("transcripts", "import", "boat.mp4", "boat.srt")
    imported = run(*importing, "-o", "a.mp4", "--captions", "plain,position=top")
    with mediastudio.connect() as client:
        assert client.transcripts.caption_style(font="mono") == saved | {"font": "mono"}
        client.transcripts.get(imported["transcript_id"]).save(tmp_path / "b.mp4", captions={"size": 2})
        styles = burned_styles(client)
    assert saved | {"style": "plain", "position": "top"} in styles
    assert saved | {"font": "mono", "size": 2} in styles
    assert run("captions", "--reset")["font"] == "sans"


def test_a_wrong_style_is_refused_before_any_work(run):
    assert "from 0.5 to 2" in str(run("captions", "size=big", code=2))
    assert "Did you mean colour" in str(
        run("transcribe", "a.mp4", "-o", "b.mp4", "--captions", "color=red", code=2)
    )
    assert ".mp4" in str(run("transcribe", "a.mp4", "-o", "b.srt", "--captions", "plain", code=2))

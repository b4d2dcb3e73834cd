"""What the examples do not show: refusals, jobs that need the person, other owners, threads and closing."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest

import mediastudio
from mediastudio import client as public
from mediastudio.client import ConfirmationRequired, JobError, StudioWarning
from mediastudio.studio.upkeep.ownership import is_owned
from tests.library.helpers import refused
from tests.support import faults, samples
from tests.support.agent import serve_command
from tests.support.driving import PAN_ZOOM, TITLE, command_json, wait_until
from tests.support.standin_models import ANIMATE, BY_COMPUTE, PICTURES

CARD = {"text": "Hello", "resolution": "480p"}
COSTLY = {"prompt": "A moon", "duration": "10"}


def test_importing_the_package_loads_no_client_and_no_library():
    code = "import sys, mediastudio; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert {name for name in loaded if name.startswith("mediastudio")} == {
        "mediastudio",
        "mediastudio.aliases",
    }
    assert not {"asyncio", "sqlalchemy"} & set(loaded)
    assert mediastudio.StudioError is public.StudioError and not hasattr(mediastudio, "disconnect")


@pytest.mark.fast
class TestSpending:
    def test_nothing_is_sent_until_the_gate_has_its_answer(self, service, client):
        assert client.estimate(ANIMATE, COSTLY).credits == 700
        with pytest.raises(ConfirmationRequired, match="700 credits"):
            client.generate(ANIMATE, COSTLY)
        with refused("declined"):
            client.generate(ANIMATE, COSTLY, confirm=lambda _question: False)
        assert not service.tools.jobs and not client.jobs.recent()

        questions = []
        job = client.generate(ANIMATE, COSTLY, confirm=lambda question: not questions.append(question))
        assert len(questions) == 1 and "700 credits" in questions[0]
        assert (job.state, job.charged, len(service.tools.ledger)) == ("succeeded", "yes", 1)

    @pytest.mark.parametrize("confirm", ["no", 1, None])
    def test_only_true_itself_confirms(self, service, client, confirm):
        with pytest.raises(ConfirmationRequired):
            client.generate(ANIMATE, COSTLY, confirm=confirm)

    def test_a_cheap_job_asks_nothing_and_an_unpriced_one_has_no_estimate(self, service, client):
        assert client.generate(PICTURES, {"prompt": "A fox"}, confirm=pytest.fail).estimated_credits == 4
        assert client.estimate(BY_COMPUTE, {"prompt": "A fox"}).credits is None

    def test_confirming_does_not_override_the_daily_budget(self, service, monkeypatch):
        monkeypatch.setenv("MEDIASTUDIO_DAILY_BUDGET_CREDITS", "100")
        with mediastudio.connect() as client, refused("daily_budget_exceeded"):
            client.generate(ANIMATE, COSTLY, confirm=True)
        assert not service.tools.jobs

    def test_a_hosted_transcript_is_paid_for_once(self, service, client):
        recording = samples.saved(Path("talk.wav"), samples.babble(3))
        assert client.estimate_transcription(recording, backend="hosted").jobs == 1
        first = client.transcribe(recording, backend="hosted", confirm=True)
        assert client.estimate_transcription(recording, backend="hosted").credits == 0
        assert client.transcribe(recording, backend="hosted").id == first.id
        assert client.transcripts.of_job(client.jobs.recent()[0]).text == first.text
        assert client.transcripts.search() == {first.id: first.asset}


class TestJobs:
    def test_a_lost_job_comes_with_its_error_and_is_adopted_and_confirmed(self, service, client):
        service.fail(
            "media__generate",
            lambda handler: (service.colleague(PICTURES), faults.run_then(faults.drop)(handler)),
        )
        with pytest.raises(JobError) as raised:
            client.generate(PICTURES, {"prompt": "Go"})
        lost = raised.value.job
        assert (raised.value.code, lost.state) == ("outcome_unknown", "unknown")
        adopted = client.jobs.adopt(lost.id, "job_remote1").wait()
        assert adopted.not_mine().state == "unknown"
        assert client.jobs.adopt("job_remote2").wait().confirm().is_unconfirmed is False
        assert [job.job_id for job in client.jobs.of_organization()] == [lost.id, None]

    def test_variations_are_canceled_together_and_one_is_retried(self, client):
        client.jobs.pause()
        jobs = client.variations(TITLE, {"resolution": "480p"}, prompts=["One", "Two"], wait=False)
        assert [job.state for job in client.jobs.cancel_group(jobs[0].group_id)] == ["canceled"] * 2
        with pytest.raises(JobError, match="ancel"):
            jobs[0].wait()
        client.jobs.resume()
        assert jobs[0].retry().wait().assets and jobs[1].refresh().state == "canceled"

    def test_a_timeout_ends_the_wait_and_not_the_job(self, client):
        card = client.generate(TITLE, CARD).assets[0]
        job = client.generate(PAN_ZOOM, {"image_url": card, "duration": 60}, wait=False)
        with pytest.raises(TimeoutError, match="It goes on"):
            job.wait(timeout=0)
        assert not job.refresh().is_finished
        assert job.cancel().state == "canceled"

    def test_what_is_left_at_closing_is_carried_on_by_the_next_client(self):
        with mediastudio.connect() as first:
            first.jobs.pause()
            job = first.generate(TITLE, CARD, wait=False)
        with mediastudio.connect() as second:
            second.jobs.resume()
            second.jobs.wait_for_all()
            assert second.jobs.get(job.id).state == "succeeded"


class TestOwnership:
    def test_it_serves_commands_then_gives_way_to_serve_and_takes_the_folder_back(self, client):
        job = client.generate(TITLE, CARD)
        assert command_json("jobs")["jobs"][0]["job_id"] == job.id
        with serve_command():
            assert job.assets[0].save("served.png").exists()
        assert job.assets[0].save("alone.png").exists()

    def test_a_key_that_the_owner_ignores_is_a_warning_on_the_callers_line(self, monkeypatch):
        with serve_command():
            monkeypatch.setenv("CORESPEED_API_KEY", "sk-cs-another")
            with mediastudio.connect() as client, pytest.warns(StudioWarning, match="ignores your") as warned:
                client.jobs.recent()
                client.jobs.recent()
        assert [warning.filename for warning in warned] == [__file__]

    def test_threads_share_one_client_from_its_first_call(self, client):
        with ThreadPoolExecutor(4) as pool:
            jobs = list(pool.map(lambda text: client.generate(TITLE, CARD | {"text": text}), "abcd"))
        assert [job.input["text"] for job in jobs if job.assets] == list("abcd")

    async def test_it_works_inside_a_running_event_loop_as_in_a_notebook(self, client):
        assert client.models.get(TITLE).id == TITLE

    def test_closing_ends_another_threads_wait_frees_the_folder_and_refuses_later_calls(self, client, folder):
        card = client.generate(TITLE, CARD).assets[0]
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(client.generate, PAN_ZOOM, {"image_url": card, "duration": 60})
            wait_until(lambda: client.jobs.recent()[0].state == "running")
            client.close()
            with refused("closed"):
                waiting.result()
        assert not is_owned(folder)
        with refused("closed", "inside the `with` block"):
            card.save("late.png")


class TestLibrary:
    def test_saving_into_a_folder_never_replaces_and_a_recipe_goes_beside(self, client):
        card = client.generate(TITLE, CARD).assets[0]
        first = card.save("out/", recipe="beside")
        second = card.save("out")
        assert first != second and first.read_bytes() == second.read_bytes() == card.local_path().read_bytes()
        assert json.loads(next(Path("out").glob("*.recipe.json")).read_text())["model"] == TITLE

    def test_a_bad_file_is_reported_and_the_rest_are_paged(self, client):
        for colour in ("red", "green", "blue"):
            samples.saved(Path(f"{colour}.png"), samples.picture(colour=colour))
        imported = client.library.add_all("red.png", "gone.png", "green.png", "blue.png", tags="Colours")
        assert [Path(name).name for name in imported.failures] == ["gone.png"]
        page = client.library.search(tag="colours", limit=2)
        page += client.library.search(tag="colours", before=page[-1])
        assert page == imported.assets[::-1]
        assert client.library.collect_garbage(0) == []

    def test_a_lost_database_is_repaired_and_its_files_come_back(self, folder, tmp_path):
        with mediastudio.connect() as client:
            client.library.add(samples.saved(tmp_path / "red.png", samples.picture()))
        folder.database.write_bytes(b"not a database" * 100)
        with mediastudio.connect() as client:
            with refused("database_damaged"):
                client.library.search()
            with pytest.warns(StudioWarning):
                assert client.library.verify(repair=True).is_whole
            assert [asset.kind for asset in client.library.search()] == ["image"]

    def test_a_backup_replaces_no_file(self, client):
        assert client.library.back_up().path.parent == Path.cwd()
        with refused("file_exists"):
            client.library.back_up(samples.saved(Path("taken.zip"), b"mine"))


def test_subtitles_become_a_transcript_and_a_bad_layout_is_refused(client):
    Path("a.srt").write_text("1\n00:00:00,200 --> 00:00:01,500\nHello there.\n")
    transcript = client.transcripts.import_subtitles(samples.saved(Path("a.wav"), samples.tone(2)), "a.srt")
    assert "Hello there." in transcript.save("a.vtt").read_text()
    with refused("invalid_input", "1 to 4 lines"):
        transcript.save("a.vtt", lines=0)


def test_own_voices_are_added_used_and_removed(speech_service, client):
    recording = samples.saved(Path("me.wav"), samples.babble(12))
    with pytest.warns(StudioWarning):  # Two words are too few for twelve seconds.
        voice = client.voices.add("Me", recording, words="Hi there", permission="My own")
    assert client.speak("Hello", "me").input["reference_text"] == "Hi there"
    blend = client.voices.blend("Mixed", {"af_heart": 3, "am_adam": 1})
    client.voices.remove(voice.id)
    assert [each.id for each in client.voices.search() if each.is_own] == [blend.id]
    assert client.voices.blend("Mixed", {"bm_lewis": 1}, replace=True).id == blend.id
    assert "bm_lewis" in [each.id for each in client.voices.search(accent="British", gender="male")]


def test_an_agents_allowance_is_changed_and_its_token_is_not_printed(client):
    agent = client.agents.add("editor", 5)
    assert client.agents.change("Editor", allowance=Decimal("2.5"), sees_others=True).allowance == 2.5
    assert client.agents.change("editor", allowance=None).sees_others
    assert agent.token not in repr(agent)
    with pytest.raises(TypeError, match="token"):
        client.agents.change("editor", token="chosen")


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("model_not_found", lambda client: client.generate("local/nothing", {})),
        ("not_connected", lambda client: client.generate(PICTURES, {"prompt": "A fox"})),
        ("invalid_input", lambda client: client.generate(TITLE, "Hello")),
        ("invalid_input", lambda client: client.generate(TITLE, {"text": b"Hello"})),
        ("invalid_input", lambda client: client.generate(TITLE, {"text": "Hi", "image_url": Path("no.png")})),
        ("invalid_input", lambda client: client.library.search(limit="ten")),
        ("invalid_input", lambda client: client.library.search(limit=-1)),
        ("invalid_input", lambda client: client.library.search(kind="pictures")),
        ("invalid_input", lambda client: client.library.collect_garbage(-1)),
        ("invalid_input", lambda client: client.spend(by="colour")),
        ("invalid_input", lambda client: client.jobs.recent(-1)),
        ("invalid_input", lambda client: client.voices.search(page=0)),
        ("invalid_input", lambda client: client.variations(TITLE, CARD, seeds=-1)),
        ("invalid_input", lambda client: client.agents.config("default", "emacs")),
        ("invalid_input", lambda client: client.agents.add("editor", "plenty")),
        ("job_not_found", lambda client: client.jobs.get("job_1")),
    ],
)
def test_bad_input_gets_a_plain_error_and_queues_nothing(client, code, call):
    with refused(code):
        call(client)
    assert client.jobs.recent() == []

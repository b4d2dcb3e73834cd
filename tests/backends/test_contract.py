import email.utils
import threading
import time

import httpx
import keyring
import pytest
from hypothesis import given
from hypothesis import strategies as st
from keyring.backend import KeyringBackend

from mediastudio.backends.hosted import survey
from mediastudio.backends.hosted.backend import HostedBackend
from mediastudio.backends.hosted.credentials import ApiKey
from mediastudio.backends.hosted.failures import KNOWN_CODES, failure
from mediastudio.backends.hosted.replies import ToolResult, read_jobs, read_model, read_outputs, retry_seconds
from mediastudio.backends.protocol import BackendError, Charged
from mediastudio.errors import StudioError
from mediastudio.jobs.job import State
from mediastudio.studio.studio import open_studio
from tests.support import standin
from tests.support.driving import make, title
from tests.support.faults import drop, error_code, error_text, http_error
from tests.support.standin_models import PICTURES

pytestmark = pytest.mark.fast


@pytest.fixture
def hosted(service):
    return HostedBackend(service.url, credential=ApiKey(standin.KEY))


@pytest.fixture
def vault(monkeypatch):
    """A keyring in memory, and no key in the environment."""

    class Vault(KeyringBackend):
        priority = 0

        def get_password(self, name, user):
            return secrets.get(user)

        def set_password(self, name, user, password):
            secrets[user] = password

        def delete_password(self, name, user):
            del secrets[user]

    secrets = {}
    usual = keyring.get_keyring()
    monkeypatch.delenv("CORESPEED_API_KEY")
    keyring.set_keyring(Vault())
    yield secrets
    keyring.set_keyring(usual)


def structured(error):
    return lambda handler: handler.reply(
        result={"isError": True, "content": [], "structuredContent": {"error": error}}
    )


async def browser(url):
    """Follows the redirects, as the browser of a person who agrees would."""
    threading.Thread(target=httpx.get, args=[url], kwargs={"follow_redirects": True}).start()


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.root.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("fault", "code", "charged"),
    [
        (http_error(403, "org_suspended"), "org_suspended", Charged.NO),
        (structured({"code": "upstream_error", "status": 422}), "upstream_error", Charged.NO),
        (error_code("payment_required"), "payment_required", Charged.NO),
        (error_text("Input validation error: wait_seconds"), "invalid_arguments", Charged.NO),
        (lambda handler: handler.reply(error={"code": -32602, "message": "x"}), "tool_not_found", Charged.NO),
        (drop, "no_reply", Charged.MAYBE),
        (structured({"code": "brand_new", "message": "payment_required"}), "brand_new", Charged.NO),
    ],
)
async def test_all_six_forms_become_one_typed_error(hosted, service, fault, code, charged):
    service.fail("media__generate", fault)
    with pytest.raises(BackendError) as raised:
        await hosted.submit(PICTURES, {"prompt": "Hills"})
    assert (raised.value.code, raised.value.charged) == (code, charged)


def test_each_known_code_has_its_own_words():
    errors = [failure(code, "Their text") for code in KNOWN_CODES]
    assert len({error.cause for error in errors}) == len(errors)
    assert [e.code for e in errors if not e.next_step and e.charged is Charged.NO] == ["generation_canceled"]
    assert not [e.code for e in errors if e.charged is Charged.MAYBE and "again" in e.message]


def test_retry_after_is_seconds_or_a_date():
    assert retry_seconds(email.utils.formatdate(time.time() + 100, usegmt=True)) == pytest.approx(100, abs=5)
    assert [retry_seconds(text) for text in ("7", "soon", "-1", None)] == [7, None, None, None]


KEYS = st.sampled_from(
    [
        "content",
        "structuredContent",
        "isError",
        "error",
        "code",
        "text",
        "status",
        "assets",
        "uri",
        "size",
        "jobs",
        "job_id",
        "price",
        "approval_id",
    ]
)
JUNK = st.recursive(
    KEYS | st.none() | st.integers() | st.just("succeeded"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=15,
)


@given(st.dictionaries(KEYS, JUNK))
def test_any_reply_is_read_or_refused_by_name(reply):
    assert isinstance(ToolResult(reply).approval_id, str) and read_model(reply, "a/b").id
    for read in (lambda: ToolResult(reply).data(), lambda: read_jobs(reply), lambda: read_outputs(reply, "")):
        try:
            read()
        except BackendError as error:
            assert error.message


async def test_argument_names_follow_the_live_list(connected, service):
    service.offered["media__generate"]["model"] = "model_id"
    del service.offered["media__list_jobs"]["limit"]
    assert (await make(connected, PICTURES, prompt="Hills")).state is State.SUCCEEDED
    assert service.calls("media__generate")[0].arguments["model_id"] == PICTURES


async def test_a_call_that_cannot_be_put_in_the_live_words_is_not_sent(connected, service):
    service.offered["media__generate"]["input"] = "payload"
    job = await make(connected, PICTURES, prompt="Hills")
    assert (job.error_code, job.charged, service.calls("media__generate")) == (
        "service_changed",
        Charged.NO,
        [],
    )


async def test_with_media_switched_off_jobs_wait_and_local_work_goes_on(connected, service):
    await connected.models.get(PICTURES)
    offered = service.offered
    service.offered = {}
    job = await make(connected, PICTURES, prompt="Hills")
    assert "Media is switched off" in (await connected.jobs.obstacle(job)).message
    assert (await connected.jobs.wait((await title(connected)).id)).state is State.SUCCEEDED
    service.offered = offered
    await connected.jobs.try_again_now()
    assert (await connected.jobs.wait(job.id)).state is State.SUCCEEDED


async def test_the_survey_names_each_difference_with_free_calls(hosted, service):
    assert await survey.differences(hosted) == []
    service.offered["media__get_model"]["model"] = "model_id"
    del service.offered["drive__move"], service.offered["media__list_models"]["category"]
    del service.tools.models[PICTURES]["price"]
    assert await survey.differences(HostedBackend(service.url, credential=ApiKey(standin.KEY))) == [
        "media__list_models has no category; left out.",
        "media__get_model calls model model_id; adapted.",
        "drive__move is not listed.",
        "media__list_models rows have no price.",
        "media__get_model gives no price.",
    ]
    assert {r.name for r in service.requests} == {
        "tools/list",
        "media__list_models",
        "media__list_jobs",
        "media__list_voices",
        "media__get_model",
    }


async def test_a_key_quoted_in_an_error_is_not_stored(connected, service, folder):
    service.fail("media__generate", error_text(f"Bad header: Bearer {standin.KEY}"))
    assert "(the key)" in (await make(connected, PICTURES, prompt="Hills")).error_message
    assert standin.KEY.encode() not in everything_in(folder)


async def test_a_pasted_key_lives_in_the_keyring_until_disconnected(service, vault, folder):
    async with open_studio(folder) as studio:
        with pytest.raises(StudioError, match="not an API key"):
            await studio.account.connect("sk-cs-clé")
        assert await studio.account.connect(f"Bearer {standin.KEY}\n")
    assert vault == {service.url: standin.KEY}
    async with open_studio(folder) as studio:
        assert (await make(studio, PICTURES, prompt="Hills")).state is State.SUCCEEDED
        await studio.account.disconnect()
    assert vault == {} and standin.KEY.encode() not in everything_in(folder)


async def test_a_browser_sign_in_outlives_restarts_and_token_expiry(service, vault, folder):
    async with open_studio(folder) as studio:
        assert await studio.account.sign_in(browser)
        first = await make(studio, PICTURES, prompt="one")
    for prompt in ("two", "three"):
        service.sign_in.access_tokens.clear()
        async with open_studio(folder) as studio:
            job = await make(studio, PICTURES, prompt=prompt)
        assert (job.state, job.account) == (State.SUCCEEDED, first.account)
    assert len(service.tools.ledger) == 3
    assert not [token for token in service.sign_in.issued if token.encode() in everything_in(folder)]

    service.sign_in.access_tokens.clear()
    service.sign_in.refresh_tokens.clear()
    async with open_studio(folder) as studio:
        await studio.account.load_key()
        job = await make(studio, PICTURES, prompt="four")
        assert (job.state, (await studio.jobs.obstacle(job)).code) == (State.QUEUED, "invalid_jwt")


async def test_a_declined_sign_in_says_so_and_keeps_nothing(service, vault, studio):
    service.sign_in.declines = True
    with pytest.raises(StudioError, match="Not signed in"):
        await studio.account.sign_in(browser)
    assert vault == {} and not studio.account.has_key

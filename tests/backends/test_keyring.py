"""Secrets in a keyring that behaves as Windows Credential Manager does."""

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.errors import PasswordDeleteError

from mediastudio.backends.hosted.secret_store import Keyring

URL = "https://service.example/mcp"


class WindowsError(Exception):
    """Like pywintypes.error, which is neither a KeyringError nor an OSError."""


class CredentialManager(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.entries = {}
        self.writes_left = 1000
        self.is_locked = False

    def get_password(self, service, username):
        if self.is_locked:
            raise WindowsError(1312, "CredRead")
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.writes_left -= 1
        if len(password) > 1280 or self.writes_left < 0:
            raise WindowsError(1783, "CredWrite")
        self.entries[service, username] = password

    def delete_password(self, service, username):
        if self.entries.pop((service, username), None) is None:
            raise PasswordDeleteError(service)


@pytest.fixture
def manager():
    usual = keyring.get_keyring()
    keyring.set_keyring(manager := CredentialManager())
    yield manager
    keyring.set_keyring(usual)


def secret_of(length):
    return "".join(f"{number:04}," for number in range(length))[:length]


def test_a_secret_of_any_length_is_kept_and_leaves_nothing_behind(manager):
    for length, entries in [(40, 1), (1280, 1), (1281, 3), (6000, 6), (2000, 3), (40, 1), (3000, 4)]:
        assert Keyring(URL).write(secret_of(length))
        assert Keyring(URL).read() == secret_of(length)
        assert len(manager.entries) == entries
    assert Keyring("https://other.example/mcp").read() is None
    assert Keyring(URL).write(None)
    assert manager.entries == {}


@pytest.mark.parametrize("writes", range(4))
def test_a_write_that_fails_partway_leaves_the_earlier_secret(manager, writes):
    Keyring(URL).write(secret_of(2000))
    before = dict(manager.entries)
    manager.writes_left = writes
    assert not Keyring(URL).write("x" * 3000)
    assert manager.entries == before


def test_no_raw_error_and_no_half_secret_gets_out(manager):
    Keyring(URL).write(secret_of(2000))
    del manager.entries[next(iter(manager.entries))]
    assert Keyring(URL).read() is None
    manager.is_locked = True
    assert Keyring(URL).read() is None
    assert not Keyring(URL).write("key")

"""Keeping a key or a sign-in in the system's keyring."""

import logging
import re
from contextlib import suppress

_KEYRING_NAME = "Media Studio"
_LONGEST_ENTRY = 1280  # The characters that Windows Credential Manager holds.
_IN_PARTS = re.compile(r"(?P<count>\d{1,3}) parts in set (?P<set>[AB])")

log = logging.getLogger(__name__)


class Keyring:
    """One secret for each service URL, so that it never goes to another service. These methods block.

    A long secret is kept in parts, and the main entry then says where they are. They alternate between two
    sets of entries, so that a write that is cut short leaves the earlier secret whole.
    """

    def __init__(self, service_url: str) -> None:
        self._url = service_url

    def read(self) -> str | None:
        import keyring

        try:
            main = keyring.get_password(_KEYRING_NAME, self._url)
            parts = [keyring.get_password(*entry) for entry in self._part_entries(main)]
        except Exception as error:  # On Windows, keyring lets the system's own errors through.
            log.info("No keyring: %s", type(error).__name__)
            return None
        if not parts:
            return main
        return None if None in parts else "".join(filter(None, parts))

    def write(self, secret: str | None) -> bool:
        """None forgets the secret. False means that there is no keyring, or that it refused."""
        import keyring

        try:
            earlier = keyring.get_password(_KEYRING_NAME, self._url)
            if secret is None:
                keyring.delete_password(_KEYRING_NAME, self._url)
            elif len(secret) <= _LONGEST_ENTRY:
                keyring.set_password(_KEYRING_NAME, self._url, secret)
            else:
                self._write_in_parts(secret, earlier)
        except Exception as error:  # On Windows, keyring lets the system's own errors through.
            log.info("The keyring was not changed: %s", type(error).__name__)
            return False
        self._forget_parts(earlier)
        return True

    def _write_in_parts(self, secret: str, earlier: str | None) -> None:
        import keyring

        parts = [secret[start : start + _LONGEST_ENTRY] for start in range(0, len(secret), _LONGEST_ENTRY)]
        in_use = _IN_PARTS.fullmatch(earlier or "")
        main = f"{len(parts)} parts in set {'B' if in_use and in_use['set'] == 'A' else 'A'}"
        try:
            for entry, part in zip(self._part_entries(main), parts, strict=True):
                keyring.set_password(*entry, part)
            keyring.set_password(_KEYRING_NAME, self._url, main)
        except Exception:
            self._forget_parts(main)
            raise

    def _forget_parts(self, main: str | None) -> None:
        import keyring

        for entry in self._part_entries(main):
            with suppress(Exception):  # One that is gone already must not keep the others there.
                keyring.delete_password(*entry)

    def _part_entries(self, main: str | None) -> list[tuple[str, str]]:
        """The service and user name of each part, or none if the main entry is the secret itself."""
        found = _IN_PARTS.fullmatch(main or "")
        labels = [f"{found['set']}{number + 1}" for number in range(int(found["count"]))] if found else []
        return [(f"{_KEYRING_NAME} {label}", f"{self._url} {label}") for label in labels]

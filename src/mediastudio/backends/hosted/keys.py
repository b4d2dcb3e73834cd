"""The API key: from the environment, or else the system keyring. These functions block."""

import logging
import os

from mediastudio.errors import StudioError

KEY_VARIABLE = "CORESPEED_API_KEY"
_KEYRING_NAME = "Media Studio"

log = logging.getLogger(__name__)


def clean_key(text: str) -> str:
    key = text.strip().removeprefix("Bearer ").strip()
    if not key or not key.isascii() or not key.isprintable() or " " in key:
        raise StudioError(
            "invalid_api_key", "That is not an API key. Keys start with sk-cs and have no spaces."
        )
    return key


def find_key(service_url: str) -> str | None:
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        return key
    import keyring

    try:
        # Filed under the URL, so that a key saved for one service never goes to another.
        return keyring.get_password(_KEYRING_NAME, service_url)
    except keyring.errors.KeyringError as error:
        log.info("No keyring: %s", type(error).__name__)
        return None


def save_key(service_url: str, key: str | None) -> bool:
    """Stores the key, or forgets it if None. False means that there is no keyring to do so."""
    import keyring

    try:
        if key is None:
            keyring.delete_password(_KEYRING_NAME, service_url)
        else:
            keyring.set_password(_KEYRING_NAME, service_url, key)
    except keyring.errors.KeyringError:
        return False
    return True

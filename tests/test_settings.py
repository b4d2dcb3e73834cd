import logging

import pytest

from mediastudio.errors import StudioError
from mediastudio.settings import load_settings
from mediastudio.studio.studio import open_studio
from mediastudio.studio.upkeep import ownership

pytestmark = pytest.mark.fast


def test_the_environment_beats_the_file_which_beats_the_defaults(tmp_path, monkeypatch):
    config = tmp_path / "config.toml"
    config.write_bytes(b'\xef\xbb\xbfHOSTED_PARALLEL_JOBS = 2\r\nasset_store_mode = "local"\r\n')
    monkeypatch.setenv("MEDIASTUDIO_ASSET_STORE_MODE", "data_url")
    settings = load_settings(config)
    assert (settings.asset_store_mode, settings.hosted_parallel_jobs) == ("data_url", 2)
    assert (settings.confirm_above_credits, settings.largest_asset) == (500, 16 * 2**20)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('asset_store_mode = "s3"', "MEDIASTUDIO_ASSET_STORE_MODE.*'auto', 'data_url' or 'local'"),
        ("asset_store_auto_threshold_bytes = 16777217", "AUTO_THRESHOLD_BYTES.*16777216"),
        ('asset_store_mode = "data_url"\nasset_store_max_bytes = 16777217', "MAX_BYTES.*data_url mode"),
        ('service_url = "http://service.invalid/mcp"', "SERVICE_URL.*only for loopback"),
        ('service_url = "http://127.0.0.1.invalid/mcp"', "SERVICE_URL.*only for loopback"),
        ('service_url = "https://service.invalid:port"', "SERVICE_URL"),
        ("confirm_above_credit = 5", "unknown setting confirm_above_credit"),
        ("a = ", "config.toml is not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, monkeypatch, text, message):
    monkeypatch.delenv("MEDIASTUDIO_SERVICE_URL")
    (config := tmp_path / "config.toml").write_text(text)
    with pytest.raises(StudioError, match=message):
        load_settings(config)


async def test_the_log_rotates(folder, monkeypatch):
    monkeypatch.setattr(ownership, "LOG_BYTES", 1000)
    async with open_studio(folder):
        for _ in range(200):
            logging.getLogger("mediastudio.test").info("x" * 100)
    sizes = [path.stat().st_size for path in folder.log.parent.iterdir()]
    assert len(sizes) == 4 and max(sizes) <= 1000

import re
import subprocess

import pytest

from service.ops import safety_checks
from service.settings import BadSetting, Settings
from tests.support.processes import BIN, Service

SAFE = {
    "TURNPOST_BASE_URL": "https://games.club.org",
    "TURNPOST_ADDRESS": "play@games.club.org",
    "TURNPOST_RELAY_URL": "smtp://user:password@127.0.0.1",
    "TURNPOST_SECRET_KEYS": "k" * 32,
    "DATABASE_URL": "postgresql://127.0.0.1/turnpost",
}
CARELESS = {"TURNPOST_SECRET_KEYS": "short", "TURNPOST_RATE_LIMITS": "off", "PORT": "5000"}


def hazards(environment, split=True):
    try:
        safety_checks.check(Settings.read(environment), split=split)
    except BadSetting as refusal:
        return re.findall(r"^  ([\w-]+): ", str(refusal), re.MULTILINE)
    return []


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("http", "TURNPOST_BASE_URL", "http://games.club.org"),
        ("short-key", "TURNPOST_SECRET_KEYS", f"{'k' * 32},older"),
        ("no-relay", "TURNPOST_RELAY_URL", ""),
        ("local-sender", "TURNPOST_ADDRESS", ""),
        ("plain-relay", "TURNPOST_RELAY_URL", "smtp://user:password@relay.test"),
        ("plain-imap", "TURNPOST_IMAP_URL", "imap://user:password@mail.test"),
        ("no-rate-limits", "TURNPOST_RATE_LIMITS", "off"),
        ("short-webhook-password", "TURNPOST_WEBHOOK_PASSWORD", "hunter2"),
        ("short-metrics-token", "TURNPOST_METRICS_TOKEN", "hunter2"),
        ("sqlite", "DATABASE_URL", ""),
        ("generated-key", "TURNPOST_SECRET_KEYS", ""),
    ],
)
def test_each_hazard_stops_a_real_site_unless_it_is_allowed_by_name(name, setting, value):
    assert hazards(SAFE | {setting: value}) == [name]
    assert hazards(SAFE | {setting: value, "TURNPOST_ALLOW_UNSAFE": name.upper()}) == []


def test_one_process_may_use_sqlite_and_a_generated_key():
    assert hazards(SAFE | {"DATABASE_URL": "", "TURNPOST_SECRET_KEYS": ""}, split=False) == []


@pytest.mark.parametrize(
    "host",
    ["localhost:80", "127.0.0.2", "[::1]", "0.0.0.0", "a.test", "Games.Example.ORG.", "a.invalid"],
)
def test_a_trial_is_never_stopped(host):
    assert hazards(CARELESS | {"TURNPOST_BASE_URL": f"http://{host}"}) == hazards(CARELESS) == []


def test_a_name_that_only_looks_reserved_is_real():
    assert "http" in hazards({"TURNPOST_BASE_URL": "http://myexample.org"})


def test_a_misspelt_allowance_is_refused():
    with pytest.raises(BadSetting, match="'all' is none of http, "):
        safety_checks.check(Settings.read({"TURNPOST_ALLOW_UNSAFE": "all"}), split=False)


@pytest.mark.parametrize("role", ["serve", "web", "worker", "smtp"])
@pytest.mark.slow
def test_a_process_names_every_hazard_and_touches_nothing(role, tmp_path):
    unsafe = {"TURNPOST_BASE_URL": "http://games.club.org", "REDIS_URL": "redis://127.0.0.1:1"}
    environment = Service(**CARELESS, **unsafe).environment
    done = subprocess.run(
        [BIN / "turnpost", role], env=environment, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    for name in ("http", "short-key", "no-rate-limits", "local-sender"):
        assert f"  {name}: " in done.stderr
    assert list(tmp_path.iterdir()) == []

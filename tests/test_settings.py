import pickle
from datetime import timedelta

import pytest

from service.engine.durations import describe_duration, parse_duration
from service.settings import BadSetting, Settings


@pytest.mark.parametrize("scheme", ["postgres", "postgresql"])
def test_both_spellings_of_postgresql_work(scheme):
    settings = Settings.read({"DATABASE_URL": f"{scheme}://u:p@db/turnpost"})
    assert settings.database_url == "postgresql+psycopg://u:p@db/turnpost"


def test_port_is_honoured_unless_the_address_is_given_whole():
    assert str(Settings.read({"PORT": "5000"}).http_listen) == "127.0.0.1:5000"
    both = {"PORT": "5000", "TURNPOST_HTTP_LISTEN": "[::1]:81"}
    assert Settings.read(both).http_listen == ("::1", 81)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://u:hunter2@db"),
        ("TURNPOST_RELAY_URL", "http://u:hunter2@relay"),
        ("TURNPOST_SMTP_LISTEN", "localhost"),
        ("TURNPOST_ADDRESS", "play+x@example.org"),
        ("TURNPOST_BASE_URL", "example.org"),
        ("TURNPOST_RATE_LIMITS", "maybe"),
        ("TURNPOST_LOG_LEVEL", "loud"),
        ("TURNPOST_LOG_FORMAT", "xml"),
        ("PORT", "eighty"),
        ("TURNPOST_HTTP_LISTEN", "[::]x:80"),
        ("TURNPOST_DATA_DIR", "~no-such-user/games"),
        ("TURNPOST_DKIM_KEY", "~no-such-user/key.pem"),
        ("TURNPOST_REDIS_CA", "~no-such-user/ca.pem"),
        ("REDIS_URL", "redis://u:hunter2/x@broker"),
        ("TURNPOST_DKIM_KEY", "-----hunter2"),
        ("DATABASE_URL", "postgresql://u:p@hunter2@db/turnpost"),
    ],
)
def test_a_wrong_setting_is_named_without_its_password(name, value):
    with pytest.raises(BadSetting, match=name) as refused:
        Settings.read({name: value})
    assert "hunter2" not in repr(refused.value)
    assert refused.value.__cause__ is refused.value.__context__ is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rest"), [("PORT", ""), ("TURNPOST_PROXIES", ""), ("TURNPOST_SEND_RATE", "/hour")]
)
def test_a_number_of_thousands_of_digits_is_refused_in_our_own_words(name, rest):
    with pytest.raises(BadSetting, match=f"{name} is wrong: it must be"):
        Settings.read({name: "9" * 5000 + rest})


def test_a_given_mapping_is_the_only_source(monkeypatch):
    monkeypatch.setenv("TURNPOST_PROXIES", "many")
    monkeypatch.setenv("TURNPOST_SECRET_KEYS", "outside")
    settings = Settings.read({})
    assert (settings.proxies, settings.given_keys) == (0, ())


def test_values_are_trimmed_and_a_blank_one_is_unset():
    settings = Settings.read({"PORT": " ", "TURNPOST_RATE_LIMITS": " OFF "}, port_host="0.0.0.0")
    assert (str(settings.http_listen), settings.rate_limits) == ("127.0.0.1:8000", False)


def test_secrets_survive_pickling_and_are_never_shown():
    words = ["WEBHOOK_PASSWORD", "MAILGUN_KEY", "METRICS_TOKEN", "SECRET_KEYS"]
    settings = Settings.read(
        {f"TURNPOST_{name}": "hunter2" for name in words}
        | {
            "DATABASE_URL": "postgres://u:hunter2@db/turnpost",
            "REDIS_URL": "redis://u:hunter2@broker",
            "TURNPOST_RELAY_URL": "smtp://u:hunter2@relay",
            "TURNPOST_IMAP_URL": "imaps://u:hunter2@mailbox",
        }
    )
    assert settings.secret_keys == ("hunter2",)
    assert "hunter2" not in f"{settings} {settings!r}"
    assert pickle.loads(pickle.dumps(settings)) == settings


def test_a_copy_with_other_keys_signs_with_those():
    settings = Settings.read()
    assert settings.secret_keys[0] not in repr(settings)
    assert settings.model_copy(update={"given_keys": ("new",)}).secret_keys == ("new",)


def test_the_generated_key_is_made_once_and_kept_private(tmp_path):
    assert Settings.read().secret_keys == Settings.read().secret_keys
    assert (tmp_path / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("typed", "seconds", "described"),
    [
        ("5s", 5, "5 seconds"),
        ("1h30m", 5400, "1 hour 30 minutes"),
        ("1.5 Days", 129600, "1 day 12 hours"),
        ("1w", 604800, "7 days"),
    ],
)
def test_durations_are_read_and_written(typed, seconds, described):
    assert parse_duration(typed) == timedelta(seconds=seconds)
    assert describe_duration(timedelta(seconds=seconds)) == described


@pytest.mark.parametrize("typed", ["", "2", "0s", "-1d", "2 months", "999d"])
def test_a_wrong_duration_is_refused(typed):
    with pytest.raises(ValueError, match="is not"):
        parse_duration(typed)


def test_a_duration_is_read_or_refused_behind_a_long_gap():
    assert parse_duration("\n" * 50_000 + "2d") == timedelta(days=2)
    with pytest.raises(ValueError, match="is not a length"):
        parse_duration("2" + "\n" * 50_000 + "!")

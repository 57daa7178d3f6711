# Imported by name, so that this is the real one and not the `deal` fixture's.
from service.audit.chain import new_secret


def test_every_secret_is_32_bytes_of_its_own():
    secrets = {bytes.fromhex(new_secret()) for _ in range(100)}
    assert [len(secret) for secret in secrets] == [32] * 100

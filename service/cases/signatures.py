"""What a moderator is told of who signed a mail."""

from service.inbox.verdict import verdict_of
from service.store.models import Dkim, Inbox

_RESULTS = {
    Dkim.PASS: "It had a valid DKIM signature from {}, the domain of its sender.",
    Dkim.UNALIGNED: "It had a valid DKIM signature from {}, but none from its sender's domain.",
    Dkim.FAIL: "It had no valid DKIM signature.",
    Dkim.UNKNOWN: "Its DKIM signature could not be checked.",
    Dkim.UNSIGNED: "It had no DKIM signature.",
}
_AGAIN = {
    "whole": "The stored mail still matches the signature of {}, by the key that was kept.",
    "headers": (
        "The stored headers still match the signature of {}. The text can't be checked again, "
        "because the mail is stored without its files."
    ),
    "changed": (
        "The stored mail no longer matches the signature of {}. It has been changed since, as "
        "it is when an address in it is erased."
    ),
}


def describe_signatures(row: Inbox, raw: bytes | None) -> list[str]:
    """It names domains, so it is only for someone who may know who plays the seat."""
    if not row.dkim:
        return []
    sentences = [_RESULTS[row.dkim].format(row.signed_by)]
    for signature in verdict_of(row).signatures:
        if signature.state != "valid":
            whose = f"The signature of {signature.domain}" if signature.domain else "A signature"
            sentences.append(f"{whose} did not count, because {signature.fault}.")
        elif raw:
            # Imported here because it brings dkimpy and a DNS library.
            from service.mail.inbound.authentication import check_again

            sentences.append(_AGAIN[check_again(raw, signature)].format(signature.domain))
    return sentences

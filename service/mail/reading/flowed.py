"""Unwraps format=flowed text (RFC 3676)."""

from service.mail.reading.markers import CLOSING, opens

SIGNATURE = "-- "


def unwrap(text: str, *, delete_space: bool) -> str:
    paragraphs: list[list[str]] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content in ("", SIGNATURE) or opens(content):
            paragraphs.append([">" * depth + " " if depth else ""])
        flows = content.endswith(" ") and content.strip() not in ("", "--", CLOSING)
        paragraphs[-1].append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "\n".join("".join(pieces) for pieces in paragraphs)

"""Bytes to clean text, whatever charset the mail claims."""

import re
from encodings.aliases import aliases

# Clients name the old standard and send its vendor's superset.
SUPERSETS = {
    "latin_1": "cp1252",
    "iso8859_9": "cp1254",
    "iso8859_8_i": "cp1255",
    "tis_620": "cp874",
    "windows_874": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "sjis": "cp932",
    "windows_31j": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
# Python also has codecs that are no charsets (zlib, punycode), and a sender must not pick one.
CHARSET = re.compile(r"cp\d{3,4}|iso8859_\d\d?|(iso2022|euc|koi8|mac|gb|big5|utf)\w{0,9}|hz")

LINE_ENDS = re.compile("\r\n?|[\x85\u2028\u2029]")
SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")
INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\ud800-\udfff\ufeff\ufffc]"
)
# Joiners spell Persian and Indic words, and build emoji. After ASCII they are only padding.
IDLE_JOINERS = re.compile("(?<![^\x00-\x7f])[\u200c\u200d]+")


def decode(data: bytes, charset: str = "") -> str:
    for codec in _candidates(data, _codec(charset)):
        try:
            return data.decode(codec)
        except (ValueError, LookupError, RuntimeError):
            continue
    return _salvage(data, _codec(charset))


def clean(text: str) -> str:
    """Give plain line ends and spaces, and remove what cannot be seen or stored."""
    return IDLE_JOINERS.sub("", INVISIBLE.sub("", SPACES.sub(" ", LINE_ENDS.sub("\n", text))))


def _codec(charset: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", charset[:40].lower()).strip("_").removeprefix("x_")
    name = aliases.get(name, name).replace("iso_8859", "iso8859")
    name = SUPERSETS.get(name, name)
    return name if CHARSET.fullmatch(name) else ""


def _candidates(data: bytes, declared: str) -> list[str]:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return ["utf_32", "utf_16"]
    if declared.startswith(("utf_16", "utf_32")):
        return [declared] if b"\0" in data else ["utf_8", declared]
    if declared.startswith(("iso2022", "utf_7", "hz")):
        return [declared, "utf_8"]
    if b"\x1b$B" in data:
        return ["iso2022_jp_ext", "utf_8"]
    # Other charsets are almost never valid UTF-8 by chance, so the bytes outrank the label.
    return ["utf_8", declared] if declared else ["utf_8"]


def _salvage(data: bytes, declared: str) -> str:
    """Tell text with a few broken bytes from Western text under a wrong label."""
    try:
        text = data.decode(declared or "utf_8", "replace")
    except (ValueError, LookupError, RuntimeError):
        text = data.decode("utf_8", "replace")
    broken = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    return text if sound >= broken else data.decode("cp1252", "replace")

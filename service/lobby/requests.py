"""Read a mailed request for a table. After the game, its parts may come in any order."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from service import clock
from service.audit.replay import Timing
from service.engine import NUMBER_WORDS, Line, Refusal, Vocabulary, switch, whole_number
from service.engine.dealer import Messages
from service.engine.game import AnyGame, Option
from service.games import all_games, find_game
from service.inputs.addresses import parse_address
from service.inputs.guest_lists import parse_addresses
from service.lobby.anonymity import parse_messages
from service.lobby.plans import Plan, with_people_named
from service.tables.followed_lists import read_terms
from service.tables.records import parse_least_record
from service.tables.schedule import checked_deadline, usual_timing
from service.tables.seat_names import name_for
from service.tables.titles import checked_title

T = TypeVar("T")

_LONGEST_VALUE = 12
# These keep a keyword from being found inside an address.
_START, _END = r"(?<![^\s,;(])", r"(?![\w.+-]*@|\w)"
_JOINERS = r"(?:(?:with|and|an?|the) +){0,3}"
_LINK = r"(?:[ \t]*(?:[:=]|(?:of|is)\b))?\s*"
_REQUEST = re.compile(r"^[ \t]*new[ \t]+(.*?)(?:\n[ \t]*\n|\Z)", re.I | re.M | re.S)
_UNKNOWN_GAME = re.compile(r"([^\n@]{1,60}?)[ \t]+with\b[^@]*@", re.I)
_COUNT = r"\d{1,2}|an?|one|two|three|four|five|six|seven"
_BOTS = re.compile(rf"{_START}({_COUNT}) bots?{_END}", re.I)
_FREE_SEATS = re.compile(rf"{_START}{_JOINERS}({_COUNT}) (?:free|open) seats?{_END}", re.I)
LEAST_RECORD = re.compile(
    rf"{_START}(?:(?:for|with) )?(?:(?:players|people) )?(?:who are )?"
    rf"(not often late|usually on[ -]time){_END}",
    re.I,
)
_COMPANY = re.compile(rf"{_START}(?:with|against|invite){_END}:?", re.I)
_TITLE = rf"{_START}{_JOINERS}(?:title|titled|called|named|call it){_END}{_LINK}"
_QUOTED_TITLE = re.compile(rf"""{_TITLE}("[^"]*"|“[^”]*”|'[^\n]*?'(?!\w))""", re.I)
# It ends with its clause, or where the guests begin: "called Fun with cards with 2 bots".
_GUEST = rf"(?:(?:(?!with )[^\s,;<@]+ ){{1,3}}<|[^\s,;]+@|(?:{_COUNT}) bots?\b)"
_BARE_TITLE = re.compile(
    rf"{_TITLE}([^,;\n]+?)(?=\.?(?:[,;\n]|\Z)|\s(?:with|against|and)\s+{_GUEST})", re.I
)
# No address has more than 254 characters.
_PERSON = re.compile(r"(?:(?!with |and )[^\s,;<@]{1,254}+ ){0,3}<[^\s<>]+>|[^\s,;<>]{1,254}+", re.I)
_SPAN = r"(\d{1,3}[ -]?[a-z]{1,7})"
# "A 3-day deadline" and "3 days a move" are "deadline 3 days".
_PACE = re.compile(
    rf"{_START}{_JOINERS}{_SPAN} (?:(?:per|a|each|for a|for each) (?:move|turn)"
    rf"|(?:deadline|clock|turn|move)s?(?!{_LINK}\d)){_END}",
    re.I,
)
# "Unsigned messages" and "no messages" are "messages unsigned" and "messages off".
_TALK = re.compile(rf"{_START}{_JOINERS}(signed|unsigned|no) messages{_END}", re.I)
# These may also stand before the game, as in "new anonymous game of mad".
_FLAGS = ("public", "private", "anonymous", "listed")
_NO_CLOCK = re.compile(rf"{_START}{_JOINERS}no (?:deadlines?|clock){_END}", re.I)


def find_request(text: str) -> tuple[str, str] | None:
    """The game, which may be none of ours, and the words after it."""
    if not (found := _REQUEST.search(text)):
        return None
    line, at = Line(found[1]), 0
    while {"game", "table", "of", *_FLAGS}.intersection(line.words[at : at + 1]):
        at += 1
    names = Vocabulary({game.name: [game.title] for game in all_games()})
    for end, (game, *_) in names.find(line, at)[:1]:
        rest = re.sub(r"(?i)^ +(?:game|table)\b", "", line.after(end))
        words = ", ".join([rest, *(flag for flag in _FLAGS if flag in line.words[:at])])
        has_company = "@" in rest or _BOTS.search(rest) or _COMPANY.match(rest.lstrip())
        if has_company or _FREE_SEATS.search(rest) or _Rest(words).flag("listed"):
            return game, words
    unknown = _UNKNOWN_GAME.match(found[1])
    return (unknown[1], "") if unknown else None


def read_plan(organiser: str, game_name: str, words: str) -> Plan:
    """Raises Refusal or ValueError. What is no other part must be a list of guests."""
    game, rest = find_game(game_name), _Rest(words)
    title = rest.take(_QUOTED_TITLE)
    timing = _timing(game, rest)
    moderator = rest.setting("moderator|moderated by", parse_address)
    lists = [rest.setting("follow(?:ing)?", read_terms) for _ in range(2)]
    messages = _messages(rest)
    options = {o.name: text for o in game.options if not o.upload and (text := _option(o, rest))}
    title = title or rest.take(_BARE_TITLE)
    public = bool(rest.flag("public"))
    rest.flag("private")
    anonymous = bool(rest.flag("anonymous") or rest.setting("anonymous", switch))
    switches = [o.name for o in game.options if o.parse is switch and rest.flag(o.name)]
    bots, open_seats = _number(rest.take(_BOTS)), _number(rest.take(_FREE_SEATS))
    least_record = parse_least_record(rest.take(LEAST_RECORD) or "")
    listed = bool(rest.flag("listed"))
    plan = Plan(
        game=game.name,
        title=checked_title(title or ""),
        name=name_for("", organiser, []),
        named_after_address=True,
        guests=rest.guests(),
        bots=bots,
        open_seats=open_seats,
        listed=listed,
        least_record=least_record,
        timing=timing,
        options=options | dict.fromkeys(switches, "on"),
        moderators=[moderator] if moderator else [],
        lists=list(filter(None, lists)),
        public=public,
        anonymous=anonymous,
        messages=messages,
    )
    return with_people_named(plan, organiser)


def _number(typed: str | None) -> int:
    count = (typed or "0").lower()
    count = "one" if count in ("a", "an") else count
    return int(count) if count.isdecimal() else NUMBER_WORDS.index(count)


def _messages(rest: "_Rest") -> Messages:
    said = (rest.take(_TALK) or "signed").lower()
    return rest.setting("messages?", parse_messages) or parse_messages(said.replace("no", "off"))


def _timing(game: AnyGame, rest: "_Rest") -> Timing:
    rest.text = _PACE.sub(lambda found: f", deadline {found[1].replace('-', ' ')},", rest.text)
    rest.text = _NO_CLOCK.sub(", deadline none,", rest.text)
    given: dict[str, Any] = {
        "deadline": rest.setting("deadlines?|clock", checked_deadline),
        "grace_seconds": rest.setting("grace", clock.parse_seconds),
        "away_seconds": rest.setting("away", clock.parse_seconds),
        "misses": rest.setting("misses", whole_number(0, 100)),
    }
    return usual_timing(game).model_copy(update={k: v for k, v in given.items() if v is not None})


def _option(option: Option, rest: "_Rest") -> str | None:
    def checked(text: str) -> str:
        if option.names_seat:
            if not _PERSON.fullmatch(text):
                raise ValueError('it must be a name, an address or "me"')
        elif "@" in text or (" " in text and not option.choices):
            raise ValueError("it must be one word")
        option.parse(text)
        return text

    keyword = re.escape(option.name).replace(r"\-", "[ -]")
    if option.names_seat:
        # "Refereed by me", "me as referee" and "I referee" are "referee me".
        rest.text = re.sub(rf"(?i){_START}{keyword}e?d by{_END}", option.name, rest.text)
        said = rf"(?i){_START}{_JOINERS}({_PERSON.pattern}) as (?:the )?{keyword}{_END}"
        rest.text = re.sub(said, rf", {option.name} \1,", rest.text)
        said = (
            rf"(?i){_START}{_JOINERS}I(?: will| am|['’]ll|['’]m)?(?: be)?(?: the)? {keyword}{_END}"
        )
        rest.text = re.sub(said, f", {option.name} me,", rest.text)
    return rest.setting(keyword, checked)


class _Rest:
    """The words that are still unread. A part that is taken out leaves a comma."""

    def __init__(self, text: str) -> None:
        self.text = text
        # By each keyword's pattern: why the words after it would not do.
        self._faults: dict[str, str] = {}

    def _cut(self, start: int, end: int) -> None:
        self.text = f"{self.text[:start]},{self.text[end:]}"

    def take(self, pattern: re.Pattern[str]) -> str | None:
        if found := pattern.search(self.text):
            self._cut(*found.span())
        return found[1] if found else None

    def flag(self, word: str) -> str | None:
        alone = r"(?= *(?:[,;.\n]|\Z|(?:with|and|against)\b))"
        return self.take(re.compile(rf"{_START}{_JOINERS}({re.escape(word)}){_END}{alone}", re.I))

    def setting(self, keyword: str, parse: Callable[[str], T]) -> T | None:
        """The longest run of words after the keyword that `parse` takes."""
        found = re.search(rf"{_START}{_JOINERS}({keyword}){_END}{_LINK}", self.text, re.I)
        if not found:
            return None
        line = self.text[found.end() :].partition("\n")[0]
        ends = [word.end() for word in re.finditer(r"[^\s,;]+", line)][:_LONGEST_VALUE]
        for end in reversed(ends):
            with suppress(ValueError):
                value = parse(line[:end].removesuffix("."))
                self._cut(found.start(), found.end() + end)
                return value
        try:
            parse(re.split("[,;]", line)[0])
        except ValueError as error:
            self._faults[keyword] = f"{found[1].capitalize()}: {error}"
        return None

    def guests(self) -> list[tuple[str, str]]:
        text = _COMPANY.sub(",", self.text).lstrip(":")
        # A keyword may also be a guest's name, as in "Grace <grace@example.org>".
        for keyword, fault in self._faults.items():
            if re.search(rf"{_START}(?:{keyword}){_END}[^,;\n<]*(?:[,;\n]|\Z)", text, re.I):
                raise Refusal(fault)
        text = re.sub(r"(?i)(?<![^\s,])(?:and|please)\s*(?=[,.]|\Z)", "", " ".join(text.split()))
        # In a sentence, words after an address are more likely a mistyped setting than a name.
        for clause in re.split(r"[,;]|\band\b(?![\w.+-]*@)", text):
            if "@" in clause and (rest := clause.rpartition("@")[2].partition(" ")[2].strip(" .")):
                raise ValueError(f"{rest[:60]!r} is not a mail address")
        return parse_addresses(text)

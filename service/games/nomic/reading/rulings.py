"""An officer's ruling on a missed action, or on one that is to be reversed, in ordinary words."""

import re
from collections.abc import Callable, Sequence

from service.games.nomic.actions.mending.counting import DONE
from service.games.nomic.actions.mending.missed import count_as
from service.games.nomic.reading import attempts
from service.games.nomic.reading.context import Scene
from service.games.nomic.reading.unsure import Unread, Unsure
from service.games.nomic.reading.wording import MARK, NUMBER, NUMBERS, numbers, one_line, phrase

# It gives the readings of some words, as if the scene's member had written them, and whether sure.
Reader = Callable[[str, Scene], tuple[Sequence[Sequence[str]], bool]]

_ITEM = rf"(?:(?:missed(?: actions?)?|items?|actions?)~)?{MARK}"
_IT = r"(?:it|this|that)(?: one)?\b"
_REASON = r"(?:~[,;:—–(-]++~(?:(?:because|since)\b)?| (?:because|since|as)\b|\.(?=[ ]\w))"
RULING = phrase(
    rf"(?:please )?(?:(?P<verb>count|dismiss)"
    rf"(?: (?:{_ITEM}(?P<numbers>{NUMBERS})|{_IT})|(?P<past>ed))"
    rf"|(?P<reverse>reverse) {_ITEM}(?P<number>{NUMBER}))"
    rf"(?:(?:,? please)?[ .!]*+(?=\n|\Z)|(?=[.!] (?:i|count|dismiss|reverse)\b)[.!]"
    rf"|(?:,? and|[,;])(?= (?:count|dismiss)\b)|(?P<more>(?P<means>,? as\b:?)|{_REASON}))"
)
# A gap is entered only at its start, or at its last space, where the search may begin.
NEXT_RULING = phrase(
    rf"(?:[.!;,]|(?:, |(?<!\s) |\s)and) (?=(?:i )?(?:count|dismiss|reverse) {_ITEM}\d)"
)
# "A vote against 301" and "an objection to 2", as their writer would have put them.
_NOUN = phrase(
    r"\A~(?:i |(?:an?|the|h(?:is|er)|(?:th)?eir|\S{1,24}'s) )?"
    r"(?:(?P<noun>objection|endorsement|payment|transfer|retraction|withdrawal|abstention|support"
    r"|appeal|roll|nomination)(?: (?:of|for))?\b)?"
)
_VERBS = {"objection": "object", "endorsement": "endorse", "payment": "pay"}
_VERBS |= {"retraction": "retract", "withdrawal": "withdraw", "abstention": "abstain"}
_VERBS |= {"nomination": "nominate"}
_SIDE_FIRST = phrase(
    r"\A(?:(?P<side>for|against|present|yes|no) vote|(?=(?:for|against|present)\b))"
)


def is_a_ruling(found: re.Match[str], scene: Scene) -> bool:
    """A judge may dismiss a case too, and "count it" is also talk."""
    if found["reverse"]:
        return True
    view, about = scene.view, scene.pointed_at()
    if found["past"]:
        return bool(about and about.kind == "missed" and "actions" in view.powers)
    if not found["numbers"]:
        return about.kind == "missed" if about else bool(view.missed and not found["more"])
    named = {case.number for case in view.cases if case.judge == view.me and not case.verdict}
    is_bare = re.match(r"(?i)dismiss\s++#?\d", found[0])
    could_be_case = is_bare and numbers(found["numbers"])[0] in named
    return not could_be_case or any(m.number in named for m in view.missed)


def commands(found: re.Match[str], text: str, scene: Scene, read: Reader) -> list[str]:
    """`text` is what follows the number: a reason, or what the action is to count as."""
    text = one_line(text).strip(" )")
    because = f" because {text}" if text.strip(".") else ""
    if found["reverse"]:
        return [f"reverse {found['number']}{because}"]
    verb, view = found["verb"].lower(), scene.view
    waiting = [missed.number for missed in view.missed]
    meant = numbers(found["numbers"] or "") or [scene.choose("missed", waiting, f"{verb} {{}}")]
    if verb == "count" and not found["means"]:
        return [f"count {number}" for number in meant]
    if verb == "count":
        return _counted_as(meant, text, scene, read)
    dismissals = [f"dismiss {number}{because}" for number in meant]
    cases = [case.number for case in view.cases if case.judge == view.me and not case.verdict]
    if meant[0] in cases and re.match(r"(?i)dismiss\s++#?\d", found[0]):
        reason = f"That could be missed action {meant[0]} or case {meant[0]}."
        raise Unsure(reason, [dismissals, [f"judge {meant[0]} dismiss{because}"]])
    return dismissals


def _counted_as(meant: Sequence[int], text: str, scene: Scene, read: Reader) -> list[str]:
    if text.lower().rstrip(".") in ("read", "is", "it stands", "suggested", "written"):
        return [f"count {number}" for number in meant]
    if text.lower().rstrip(".") in (DONE, "valid", "effective", "performed", "successful"):
        return [f"count {number} as {DONE}" for number in meant]
    writer = next((m.author for m in scene.view.missed if m.number == meant[0]), scene.view.me)
    words = _NOUN.sub(_verb_of, _unquoted(text), count=1).strip()
    words = _SIDE_FIRST.sub(lambda found: f"vote {found['side'] or ''}", words)
    readings, is_sure = read(f"I {words}", scene.of_member(writer))
    # What no phrase knows may still be a command, and the rules will say if it is not.
    counts = [[count_as(n, one) for n in meant] for one in readings or [[words.rstrip(".")]]]
    if not readings and len(meant) == 1 and writer:
        gists = attempts.gists(words, scene.of_member(writer))
        raise Unread(counts[0][0], gists, (writer, count_as(meant[0], [""])))
    if readings and not is_sure:
        raise Unsure("I am not sure what it is to count as.", counts)
    return counts[0]


def _unquoted(text: str) -> str:
    found = re.fullmatch(r'["“](.*)["”]\.?', text)
    return found[1] if found else text


def _verb_of(found: re.Match[str]) -> str:
    noun = (found["noun"] or "").lower()
    return _VERBS.get(noun, noun)

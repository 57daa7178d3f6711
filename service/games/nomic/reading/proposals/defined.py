"""How changes to values and unique assets are worded. They are rows of `changes._FORMS`."""

from collections.abc import Callable, Iterable, Sequence

from service.engine import Refusal
from service.games.nomic.defined import new_name, spelled
from service.games.nomic.reading.wording import NAME, one_line, phrase
from service.games.nomic.ruleset import definitions
from service.games.nomic.ruleset.drafts import Change
from service.games.nomic.view import NomicView

# `created` has "value NAME" or "asset NAME" for each that the proposal has made so far.
_Build = Callable[[dict[str, str], NomicView, list[str]], list[Change]]

_TITLE = r"\"?(?P<name>[^\W\d_][\w'-]*+(?:[ ][\w'-]++){0,3}?)\"?"
_THE = r"(?:the )?"
_VALUE = r"(?:value|switch|stat|column)"
_ASSET = r"(?:unique )?asset"
_CALLED = r",? (?:called |named )?"
_NEW = r"(?P<value>\"[^\"\n]{1,200}\"|[^\"\n]{1,200}?)"
_OWNER = rf"(?P<owner>the bank|account(?:[ ][\w'-]++){{1,4}}?|{NAME})"
_SET = r"(?:set(?:ting)?|chang(?:e|ing)|flip(?:ping)?)"
_HEDGE = phrase(r"\b(?:if|unless|provided|until|when|while|once|after|before|except)\b")


def _known(noun: str, typed: str, there: Iterable[str], created: list[str]) -> str | None:
    new = (name.removeprefix(f"{noun} ") for name in created if name.startswith(f"{noun} "))
    return spelled(typed, [*there, *new])


def _define(parts: dict[str, str], view: NomicView, created: list[str]) -> list[Change]:
    name, value = new_name(one_line(parts["name"])), definitions.read(parts["value"])
    created.append(f"value {name}")
    return [Change("define", name=name, value=definitions.write(value))]


def _of_value(kind: str) -> _Build:
    def build(parts: dict[str, str], view: NomicView, created: list[str]) -> list[Change]:
        name = _known("value", parts["name"], view.values, created)
        return [Change(kind, name=name)] if name else []

    return build


def _put(parts: dict[str, str], view: NomicView, created: list[str]) -> list[Change]:
    if not (name := _known("value", parts["name"], view.values, created)):
        return []
    if not (new := one_line(parts["value"])).startswith('"') and _HEDGE.search(new):
        raise Refusal("It may have a condition. If those words are the value, quote them.")
    if "member" not in parts:
        return [Change("put", name=name, value=new.strip('"'))]
    if not (member := spelled(parts["member"], view.members)):
        raise Refusal(f"{parts['member']} is not a member.")
    return [Change("put own", name=name, member=member, value=new.strip('"'))]


def _hand(name: str, typed: str, view: NomicView) -> Change:
    owners = [*view.members, "the Bank", *(f"account {account}" for account in view.accounts)]
    if not (owner := spelled(typed, owners) or spelled(f"the {typed}", ["the Bank"])):
        raise Refusal(f'{typed} is no member, and neither the Bank nor "account NAME".')
    return Change("hand", name=name, value=owner)


def _mint(parts: dict[str, str], view: NomicView, created: list[str]) -> list[Change]:
    if _HEDGE.search(name := new_name(one_line(parts["name"]))):
        raise Refusal(f'"{name}" may have a condition, and be no name.')
    created.append(f"asset {name}")
    owned = [_hand(name, parts["owner"], view)] if parts["owner"] else []
    return [Change("mint", name=name), *owned]


def _of_asset(kind: str) -> _Build:
    def build(parts: dict[str, str], view: NomicView, created: list[str]) -> list[Change]:
        if not (name := _known("asset", parts["name"], view.assets, created)):
            return []
        if kind == "hand":
            return [_hand(name, parts["owner"], view)]
        if _HEDGE.search(office := one_line(parts.get("office", ""))):
            raise Refusal(f'"{office}" is not the name of an office.')
        return [Change(kind, name=name, value=office and definitions.carer(office))]

    return build


# These say that they are about a value or an asset.
FORMS: Sequence[tuple[str, _Build]] = (
    (
        rf"(?:(?:re)?defin(?:e|ing) |creat(?:e|ing) (?=(?:a |the )?(?:new )?{_VALUE}\b))"
        rf"(?:(?:a |the )?(?:new )?{_VALUE}{_CALLED})?{_TITLE}(?:~:~| as )"
        r"(?P<value>(?:an? )?(?:whole )?(?:number|integer|text|one of)\b[^\n]*?)"
        r"(?=(?:\.|(?<![ ]))[ ]*+(?:\n|\Z))",
        _define,
    ),
    (
        rf"creat(?:e|ing) (?:an? |the )?(?:new )?"
        rf"(?:unique asset{_CALLED}|asset,? (?:called|named) )"
        rf"{_THE}{_TITLE}(?:,? (?:for|owned by) {_OWNER})?",
        _mint,
    ),
)
# These are changes only where the name is a value's or an asset's, and give nothing otherwise.
OF_KNOWN_NAMES: Sequence[tuple[str, _Build]] = (
    (rf"{_SET} (?P<member>{NAME})'s {_TITLE} to {_NEW}", _put),
    (rf"{_SET} {_THE}{_TITLE} (?:for|of) (?P<member>{NAME}) to {_NEW}", _put),
    (rf"{_SET} {_THE}(?:{_VALUE} )?{_TITLE} to {_NEW}", _put),
    (rf"reset(?:ting)? {_THE}(?:{_VALUE} |everyone's )?{_TITLE}", _of_value("reset")),
    (rf"remov(?:e|ing) {_THE}{_VALUE} {_TITLE}", _of_value("undefine")),
    (
        rf"(?:hand(?:ing)?|giv(?:e|ing)|transfer(?:ring)?|award(?:ing)?|grant(?:ing)?)"
        rf" {_THE}(?:{_ASSET} )?{_TITLE} to {_OWNER}",
        _of_asset("hand"),
    ),
    (
        rf"entrust(?:ing)? {_THE}(?:{_ASSET} )?{_TITLE} to (?P<office>[^:;,\n]{{1,40}}?)",
        _of_asset("entrust"),
    ),
    (rf"destroy(?:ing)? {_THE}(?:{_ASSET} )?{_TITLE}", _of_asset("destroy")),
)

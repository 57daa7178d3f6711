"""Give a refused form back: fill it in on the drawn page, open it, and mark its faults.

No template needs to know of it, so it holds for a game's own forms too. The page has the reason in
the element `#refused`, where it stays if the form is gone. So does the typed text, in `#unsent`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag
from bs4.formatter import HTMLFormatter
from flask import request
from markupsafe import escape

from service.tables.outcome import FieldFault

Fields = Mapping[str, Sequence[str]]

# These differ from one drawing of a form to the next.
_FRESH = {"once", "csrf", "form_id", "sure"}
# A form that has been drawn again may have other slots.
_OF_A_SLOT = ("slot", "group", "lead")
_TICKED = ("radio", "checkbox")


class _AsWritten(HTMLFormatter):
    def attributes(self, tag: Tag) -> Iterable[tuple[str, Any]]:
        return tag.attrs.items()


def refill(page: str, posted: Fields, faults: Sequence[FieldFault] | None) -> str:
    """With no `faults`, the form is only filled in. The first is the one that the page states."""
    soup = BeautifulSoup(
        page, "html.parser", multi_valued_attributes=None, preserve_whitespace_tags={"html"}
    )
    forms = [
        (form, _controls(soup, form))
        for form in soup.select("form[method=post]")
        if urlsplit(str(form.get("action", ""))).path in ("", request.path)
    ]
    fits = [(fit, *found) for found in forms if (fit := _fit(found[1], posted)) is not None]
    if not fits:
        return page
    _, form, controls = max(fits, key=lambda found: found[0])
    form["data-refused"] = ""
    _open_folds_round(form)
    _fill(controls, posted)
    if unsent := soup.find(id="unsent"):
        unsent.decompose()
    if faults is not None and (notice := soup.find(id="refused")):
        _mark(soup, form, controls, notice, faults)
    return soup.decode(formatter=_AsWritten(lambda text: str(escape(text)), ""))


def _controls(soup: BeautifulSoup, form: Tag) -> list[Tag]:
    kinds = ["input", "textarea", "select", "button"]
    own = [tag for tag in form.find_all(kinds) if not tag.has_attr("form")]
    own += soup.find_all(kinds, form=form["id"]) if form.has_attr("id") else []
    return [tag for tag in own if tag.has_attr("name")]


def _kind(control: Tag) -> str:
    return str(control.get("type", "text")) if control.name == "input" else control.name


def _pair(control: Tag) -> tuple[str, str]:
    return str(control["name"]), str(
        control.get("value", "on" if _kind(control) in _TICKED else "")
    )


def _fit(controls: Sequence[Tag], posted: Fields) -> int | None:
    """How well the form accounts for the fields, or None if it can't have sent them."""
    sent = {(name, v) for name, values in posted.items() for v in values if name not in _FRESH}
    fixed = {_pair(tag) for tag in controls if _kind(tag) in ("hidden", "button", "submit")}
    hidden = {_pair(t) for t in controls if _kind(t) == "hidden" and t["name"] not in _FRESH}
    free = {tag["name"] for tag in controls if _pair(tag) not in fixed}
    if any(name in posted for name, _ in hidden - sent):
        return None
    strays = {name for name, _ in sent - fixed} - free
    if any(not name.startswith(_OF_A_SLOT) for name in strays):
        return None
    return len(sent.intersection(map(_pair, controls))) - len(hidden - sent) - len(strays)


def _fill(controls: Sequence[Tag], posted: Fields) -> None:
    """A value that is offered twice is ticked as often as it was sent."""
    left = Counter((name, value) for name, values in posted.items() for value in values)
    left.subtract(_pair(tag) for tag in controls if _kind(tag) == "hidden")
    in_order = {name: iter(values) for name, values in posted.items()}
    for control in (tag for tag in controls if not tag.has_attr("disabled")):
        kind, pair = _kind(control), _pair(control)
        if kind in _TICKED:
            left[pair] -= 1
            is_changed = _set(control, "checked", left[pair] >= 0) and left[pair] >= 0
        elif kind in ("hidden", "button", "submit", "file", "password"):
            continue
        else:
            typed = next(in_order.get(pair[0], iter(())), None)
            is_changed = typed is not None and _enter(control, typed)
        if is_changed:
            _open_folds_round(control)


def _set(tag: Tag, flag: str, on: bool) -> bool:
    """Returns whether that changed it."""
    was = tag.attrs.pop(flag, None) is not None
    tag.attrs.update({flag: ""} if on else {})
    return was != on


def _enter(control: Tag, typed: str) -> bool:
    """Returns whether the control now holds something that it was not drawn with."""
    if control.name == "select":
        options = control.find_all("option")
        chosen = [one for one in options if one.get("value", one.get_text()) == typed][:1]
        changes = [_set(one, "selected", one in chosen) for one in options if chosen]
        return any(changes) and chosen != options[:1]
    if control.name == "textarea":
        was = control.get_text().strip()
        # A browser drops a line break that comes first.
        control.string = "\n" + typed.replace("\r\n", "\n")
        _set(control, "data-unsent", bool(typed))
        return was != typed.strip()
    was, control["value"] = str(control.get("value", "")), typed
    return was != typed


def _open_folds_round(tag: Tag) -> None:
    for fold in tag.find_parents("details"):
        fold["open"] = ""


def _mark(
    soup: BeautifulSoup,
    form: Tag,
    controls: Sequence[Tag],
    notice: Tag,
    faults: Sequence[FieldFault],
) -> None:
    notice["class"] = f"{notice['class']} fault"
    # With no script, this is what scrolls to it if the address names no place on the page.
    for other in soup.select("[autofocus]"):
        del other["autofocus"]
    notice.attrs.update(tabindex="-1", autofocus="")
    form.insert(0, notice)
    shown = [tag for tag in controls if _kind(tag) not in ("hidden", "button", "submit")]
    # A form may have its own name for its only field.
    only = shown if len({tag["name"] for tag in shown}) == 1 else []
    for number, fault in enumerate(faults):
        field = [tag for tag in shown if tag["name"] in fault.inputs] or only
        if not (field and fault.inputs):
            continue
        if number:
            named = {"id": f"refused-{number}", "class": "notice bad fault", "role": "alert"}
            notice = soup.new_tag("div", attrs=named)
            notice.append(soup.new_tag("p", string=fault.words))
        for caption in notice.select(".about"):
            caption.decompose()
        _put_beside(field, notice)
        _open_folds_round(notice)
        for control in field:
            described = f"{notice['id']} {control.get('aria-describedby', '')}".strip()
            control.attrs.update({"aria-invalid": "true", "aria-describedby": described})


def _put_beside(field: Sequence[Tag], notice: Tag) -> None:
    first = field[0]
    group = first.find_parent("fieldset") if field[1:] or _kind(first) in _TICKED else None
    if group and (legend := group.find("legend")):
        legend.insert_after(notice)
    else:
        (group or first.find_parent("p") or first.find_parent("label") or first).insert_before(
            notice
        )

"""A refused form comes back in view with its input, and what can't be undone takes two taps."""

import pytest

from tests.support.browser import faults, served
from tests.support.scenes import played, sit

pytestmark = pytest.mark.slow

IN_VIEW = """element => {
  const box = element.getBoundingClientRect();
  return box.height > 0 && box.top >= 0 && box.top + Math.min(box.height, 100) <= innerHeight;
}"""


@pytest.fixture(params=[(390, 720, True), (320, 600, False)], ids=["script", "small, no script"])
def phone(request, browser, room):
    width, height, has_script = request.param
    looks = {"viewport": {"width": width, "height": height}, "java_script_enabled": has_script}
    with served(room) as url, browser.new_context(base_url=url, **looks) as context:
        page = context.new_page()
        page.has_script = has_script
        yield page


def unfolded(page, verb):
    form = page.locator(f'form[data-verb="{verb}"]').first
    for fold in form.locator("xpath=ancestor::details[not(@open)]").element_handles():
        fold.query_selector("summary").click()
    return form


def is_in_view(locator):
    locator.wait_for()
    locator.page.wait_for_load_state()
    return locator.evaluate(IN_VIEW)


def test_an_offer_that_wants_nothing_keeps_its_cards_and_marks_the_gap(phone, room, monkeypatch):
    sit(room, monkeypatch, "market")
    phone.goto(room.link("north"))
    form = unfolded(phone, "offer")
    form.locator("[name=slot0][value=east]").check(force=True)
    form.locator('[name=slot1][value="7S"]').check(force=True)
    form.get_by_role("button", name="Offer").click()
    reason = form.get_by_role("alert")
    assert is_in_view(reason)
    assert reason.inner_text().strip() == "Choose at least one of their cards."
    assert [box.input_value() for box in form.locator("input:checked").all()] == ["east", "7S"]
    assert not phone.has_script or faults(phone) == []
    wanted = form.locator('[name=slot2][aria-invalid=true][value="KH"]').first
    for fold in wanted.locator("xpath=ancestor::details[not(@open)]").element_handles():
        fold.query_selector("summary").click()
    wanted.check(force=True)
    form.get_by_role("button", name="Offer").click()
    phone.locator(".done").wait_for()
    assert played(room) == ["offer east 7S for KH"]


def test_a_form_two_folds_deep_comes_back_open_and_in_view(phone, room):
    room.start()
    phone.goto(room.link("north"))
    form = unfolded(phone, "dispute")
    form.get_by_label("Entry").fill("999")
    form.get_by_label("Complaint").fill("That was <late>")
    form.get_by_role("button", name="Dispute").click()
    assert is_in_view(form.get_by_role("alert"))
    assert is_in_view(form.locator("[aria-invalid=true]"))
    assert form.locator("[aria-invalid=true]").input_value() == "999"
    assert form.get_by_label("Complaint").input_value() == "That was <late>"


def test_resigning_takes_two_taps_with_its_cost_between(phone, room):
    room.start()
    phone.goto(room.link("north"))
    form = unfolded(phone, "resign")
    assert not form.get_by_role("button").is_visible()
    form.get_by_text("Resign", exact=True).click()
    assert form.get_by_text("You leave the game").is_visible()
    assert room.moves() == []
    form.get_by_role("button", name="Yes, resign").click()
    phone.get_by_role("heading", name="You have resigned.").wait_for()
    assert room.moves()[0] == ("north", "link", "resign")


def test_the_answer_to_a_question_is_in_view(phone, room):
    room.start()
    phone.goto(room.link("north"))
    phone.get_by_role("button", name="Log", exact=True).click()
    assert is_in_view(phone.locator("#answer pre"))

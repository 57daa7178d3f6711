"""A newcomer's thumb: it fills in a form with no thought, and takes the hint when that fails."""

import random


def _send(page, button):
    with page.expect_navigation():
        button.click()


def _tap_the_open_form(page, dice):
    """Whether there was one that could be sent."""
    form = page.locator("#move form[data-verb]:visible:has(.send)").first
    if not form.count():
        return False
    radios = form.locator("input[type=radio]")
    for name in dict.fromkeys(radios.evaluate_all("all => all.map(radio => radio.name)")):
        if options := form.locator(f'input[name="{name}"]:enabled:visible').all():
            dice.choice(options).check(force=True)
    if not form.evaluate("form => form.checkValidity()"):
        return False
    _send(page, form.locator(".send button").first)
    return True


def _take_the_hint(page):
    hint = page.locator("details.hint").first
    if not hint.count():
        return _send(page, page.get_by_role("button", name="Skip ahead"))
    for fold in hint.locator("summary").all():
        fold.click()
    return _send(page, hint.get_by_role("button"))


def tap_to_the_end(page, most=400):
    """Yields at each page of a practice game. Every third move is tried without the hint."""
    dice = random.Random(1)
    for step in range(most):
        yield step
        if page.get_by_role("button", name="Practise again").count():
            return
        if step % 3 or not _tap_the_open_form(page, dice):
            _take_the_hint(page)
    raise AssertionError(f"The game has not ended in {most} moves.")

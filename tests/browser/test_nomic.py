from playwright.sync_api import expect

from tests.support.browser import faults
from tests.support.refusals import done

NAMES = ("north", "east", "south")


def test_a_member_proposes_votes_and_reads_the_diff(room, page):
    room.start("nomic", NAMES, options={"pooker": "on", "starting-points": "5", "clerk": "north"})
    for name in NAMES[:2]:
        room.post(name, "join pooker")
    room.post("east", "I intend, with 2 support, to paint the shed.")
    room.post("south", "I call for judgement on: A shed is a rule.")
    page.goto(room.link("north"))
    page.locator("summary", has_text="Propose").click()
    changes = (
        'Title: Plain speech\nAmend 103 by replacing "plainly" with "in verse"\nSet quorum to 3'
    )
    page.get_by_label("Changes").fill(changes)
    page.get_by_role("button", name="Preview").click()
    page.locator("#suggestion button").first.click()
    page.get_by_role("group", name="Proposal 301").get_by_role("button", name="For").click()
    done(page, "vote for 301")
    assert faults(page) == []
    for name in NAMES[1:]:
        room.post(name, "vote for 301")
    room.post("east", "close 301")
    page.get_by_role("link", name="Ruleset").click()
    assert faults(page) == []
    page.get_by_role("link", name="Rule 103").click()
    assert page.locator("ins").inner_text().strip() == "in verse"
    assert faults(page) == []
    page.get_by_role("link", name="Proposals").click()
    page.get_by_text("Proposal 301 by north: Plain speech").first.click()
    assert page.get_by_text("3 voted, and the quorum is 2.").is_visible()
    assert faults(page) == []


DRAFT = "Title: Tea\nAI: 77\nEnact:\n  Tea is at four.\n\n  Be on time."


def test_a_refused_proposal_stays_in_its_box_as_it_was_typed(room, page):
    room.start("nomic", NAMES)
    page.goto(room.link("north"))
    page.locator("summary", has_text="Propose").click()
    page.get_by_label("Changes").fill(DRAFT)
    page.get_by_role("button", name="Preview").click()
    page.get_by_text("An adoption index runs from 1.0 to 9.9.").wait_for()
    assert page.get_by_label("Changes").is_visible()
    assert page.get_by_label("Changes").input_value() == DRAFT
    assert {box.input_value() for box in page.get_by_label("Type a command").all()} == {""}


def test_what_is_owed_comes_first_on_a_phone(room, page):
    currencies = ",".join(["points", "shells", "coins", "beads", "stamps", "crowns", "ribbons"])
    balances = "\n".join([f"name,{currencies}", *(f"{name}{',12345' * 7}" for name in NAMES)])
    room.start("nomic", NAMES, options={"pooker": "on", "balances": balances})
    for name in NAMES:
        room.post(name, "join pooker")
        room.post(name, "propose enact: Be kind.")
    room.post("north", "motion", room.look("north")["asks"][-1]["key"])
    page.goto(room.link(room.mover))
    expect(page.locator("#move h2").first).to_have_text("Your move")
    expect(page.locator("#move h2").first).to_be_in_viewport()
    assert not page.get_by_role("button", name="Go inactive").is_visible()
    assert faults(page) == []


def test_a_result_stays_on_top_with_its_count_and_the_readers_points(room, page):
    room.start("nomic", NAMES)
    room.post("north", "propose enact: Be kind.")
    for name, side in zip(NAMES, ("for", "for", "against"), strict=True):
        room.post(name, f"vote {side} 301")
    room.post("east", "close 301")
    before = room.look("north")["view"]["members"]["north"]["balances"]["points"]
    for number in range(12):
        room.post("east", f"propose enact: Rule {number}.")
    page.goto(room.link("north"))
    result = page.locator("#news .resolution summary")
    expect(result).to_be_in_viewport(ratio=1)
    expect(result).to_contain_text("Proposal 301 by north is ADOPTED. 3 voted")
    expect(result).to_contain_text("FOR 6 is more than AGAINST 3.")
    expect(result).to_contain_text(f"You gain {before} points.")
    expect(page.get_by_role("heading", name="Open votes")).to_be_in_viewport()

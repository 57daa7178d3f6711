from datetime import timedelta

from tests.support.browser import faults
from tests.support.refusals import done

NAMES = ("north", "east", "south")
OFFICERS = "Harbourmaster; Treasurer=east: awards: 7d, balances"


def test_a_member_stands_votes_and_publishes_a_report_from_the_page(room, page, time):
    room.start("nomic", NAMES, options={"officers": OFFICERS, "starting-points": "4"})
    room.post("north", "nominate myself for Harbourmaster")
    page.goto(room.link("east"))
    page.get_by_role("group", name="Election 1").get_by_role("button", name="Stand").click()
    done(page, "nominate east for Harbourmaster")
    time.tick(timedelta(days=4, hours=1))
    room.sweep()
    page.goto(room.link("east"))
    page.get_by_role("group", name="Election 1").get_by_role("button", name="north").click()
    done(page, "elect north as Harbourmaster")
    assert page.get_by_text("Report due by").is_visible()
    page.get_by_label("Words").first.fill("A lean week.")
    page.get_by_role("button", name="Publish report").click()
    done(page, "publish report as Treasurer: A lean week.")
    assert faults(page) == []
    room.post("north", "CoE: I have 7 points.")
    page.goto(room.link("east"))
    assert page.get_by_role("group", name="Claim 1").is_visible()
    page.get_by_text("More of the record").click()
    page.get_by_role("link", name="Offices").click()
    page.get_by_text("History").last.click()
    assert page.get_by_text("east publishes report 1.").is_visible()
    assert faults(page) == []

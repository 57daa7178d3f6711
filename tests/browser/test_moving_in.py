from tests.support.browser import faults

RULES = b"Our rules\r\n\r\n*101. Members keep the rules.\r\n\r\n201. A vote lasts a week.\r\n"
MEMBERS = "name,email,points\nnorth,north@example.org,120\nEast Seat,east@example.org,-5"


def test_a_nomic_is_previewed_and_then_created_from_the_same_form(room, page):
    room.submit("/signin", email="north@example.org")
    page.goto(room.latest("north").link_to("signin"))
    page.get_by_role("button", name="Sign in as").click()
    page.goto("/new/nomic")
    assert page.get_by_label("Voting period").first.input_value() == "7d"
    file = {"name": "rules.txt", "mimeType": "text/plain", "buffer": RULES}
    page.get_by_label("Ruleset as a file").set_input_files(file)
    page.get_by_label("Members as text").fill(MEMBERS)
    page.get_by_label("Classic: turns").check()
    page.get_by_role("button", name="Preview").click()
    page.get_by_text("2 rules, 1 immutable, with the classic").wait_for()
    page.wait_for_load_state()
    assert faults(page) == []
    assert page.get_by_label("Ruleset as text").input_value() == RULES.decode().replace("\r", "")
    page.get_by_role("button", name="Create the table").click()
    page.get_by_text("An asterisk was taken to mean immutable").wait_for()
    assert faults(page) == []
    page.get_by_role("link", name="Go to the table").click()
    page.locator(".guest summary", has_text="East-Seat").wait_for()

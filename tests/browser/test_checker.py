from playwright.sync_api import expect

from tests.support.browser import faults
from tests.support.checker import as_bytes

NO_ED25519 = """
const importKey = crypto.subtle.importKey.bind(crypto.subtle);
crypto.subtle.importKey = async (...given) => {
  if (given[2] === "Ed25519") throw new DOMException("Unknown", "NotSupportedError");
  return importKey(...given);
};
"""


def file(content):
    return {"name": "saved", "mimeType": "text/plain", "buffer": as_bytes(content)}


def verdict_on(page, log, pasted=""):
    page.get_by_label("The log").set_input_files(file(log))
    page.get_by_label("A whole mail").fill(pasted)
    page.get_by_role("button", name="Check it").click()
    return page.get_by_role("status")


def test_a_log_and_a_mail_are_checked_with_nothing_sent(page, room, turn):
    page.goto("/checker")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    expect(page.get_by_text("It needs JavaScript")).to_be_hidden()
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_role("status")).to_have_text("Choose the log's file first.")

    log = room.export()
    expect(verdict_on(page, log, turn.text)).to_contain_text("entry 5, and the site signed it")
    page.get_by_label("Saved mails").set_input_files(file(turn.raw))
    expect(page.get_by_role("status")).to_be_empty()
    expect(verdict_on(page, log)).to_contain_text("entry 5, and the site signed it")
    assert faults(page) == []
    log[3]["<img src=x>"] = 1
    expect(verdict_on(page, log)).to_have_text(
        'Entry 3 is bad: it should not have the field "<img src=x>".'
    )
    assert requests == []


def test_a_saved_copy_works_with_no_network(page, room, turn, tmp_path):
    page.goto("/checker")
    with page.expect_download() as download:
        page.get_by_role("link", name="save this page").click()
    download.value.save_as(tmp_path / "copy.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "copy.html").as_uri())
    expect(verdict_on(page, room.export(), turn.text)).to_contain_text("The log passes")


def test_a_browser_without_ed25519_says_that_no_signature_was_checked(page, room, turn):
    page.add_init_script(NO_ED25519)
    page.goto("/checker")
    verdict = verdict_on(page, room.export(), turn.text)
    expect(verdict).to_contain_text("NO SIGNATURE WAS CHECKED")
    expect(verdict).not_to_contain_text("signed")


def test_with_no_script_the_page_says_what_is_needed(browser, page):
    page.goto("/checker")
    with browser.new_context(java_script_enabled=False) as context:
        plain = context.new_page()
        plain.goto(page.url)
        expect(plain.get_by_text("It needs JavaScript")).to_be_visible()
        expect(plain.get_by_role("button", name="Check it")).to_be_disabled()

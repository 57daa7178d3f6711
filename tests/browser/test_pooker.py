import pytest

from service.games.pooker.scoring import SCORES, name_of, total
from tests.support.browser import faults
from tests.support.scenes import sit

# Each line of the scoring rule and its near misses, since no deal would hold them all.
HANDS = [
    *("9C 9C 9H 9S 9D", "AS KS QS JS 10S", "AH 2H 3H 4H 5H", "4S 4S 4S 4S 2S", "3D 3D 3D 8D 8D"),
    *("2C 2C 5C 9C KC", "10S JH QD KC AS", "QS KH AD 2C 3S", "7S 7H 7D", "6S 6H JD JC", "AS AH"),
    "2S 3S 4S 5S",
]
PREVIEW = """(arranger, hands) => hands.map(hand => {
    const copy = arranger.closest("form").cloneNode(true);
    copy.querySelector(".pk-spread").innerHTML = hand.map(card =>
        `<div data-card="${card}"><i class="card"></i><select><option>1 ${card}</select></div>`
    ).join("");
    document.body.append(copy);
    copy.querySelector("select").dispatchEvent(new Event("change", {bubbles: true}));
    copy.remove();
    return Number(copy.querySelector(".pk-total").textContent);
})"""


def test_cards_are_traded_arranged_and_shown_by_tapping(room, page):
    def hand(seat):
        return room.look(seat)["view"]["hand"]

    def press(button, move):
        page.get_by_role("button", name=button, exact=True).click()
        page.locator(f'.done[data-move^="{move}"]').wait_for()
        assert room.moves()[-1][:2] == ("north", "link")
        assert room.moves()[-1][2].startswith(move)

    # One pack has no twins, and any fourteen of its cards hold a pair.
    room.start("pooker", names=["north", "east"], options={"packs": "1", "cards": "14"})
    mine, theirs = hand("north"), hand("east")
    room.move("east", f"offer north {theirs[0]} for {mine[0]}")
    room.move("east", f"offer north {theirs[1]} for {mine[1]}")
    page.goto(room.link("north"))
    page.get_by_role("group", name="Offer 2").get_by_role("link", name="Counter").click()
    builder = page.locator("[data-verb=counter]")
    builder.locator(f'[name=slot1][value="{mine[2]}"]').check()
    assert builder.get_by_role("status").inner_text() == "Pick 1 more that you want."
    builder.locator(f'[name=slot2][value="{theirs[1]}"]').first.check()
    press("Counter", f"counter 2 {mine[2]} for {theirs[1]}")
    press("Accept", "accept 1")
    assert theirs[0] in hand("north")
    press("Declare", "declare")

    room.move("east", "show best")
    page.reload()
    hands = [typed.split() for typed in HANDS]
    previews = page.locator(".pk-arranger").evaluate(PREVIEW, hands)
    assert previews == [SCORES[name_of(cards)] for cards in hands]
    cards = hand("north")[:7]
    for card in cards:
        page.click(f'[data-card="{card}"] > .card')
    assert page.inner_text(".pk-total") == str(total([cards[:5], cards[5:]]))
    assert faults(page) == []
    press("Show", f"show {' '.join(cards[:5])} / {' '.join(cards[5:])}")
    assert not set(cards) & set(hand("north"))


def test_the_market_is_used_by_tapping(room, page):
    def press(within, button, move):
        within.get_by_role("button", name=button, exact=True).click()
        page.locator(f'.done[data-move^="{move}"]').wait_for()
        assert room.moves()[-1] == ("north", "link", move)

    def fill(verb, *values):
        form = page.locator(f'[data-verb="{verb}"]')
        page.locator("details", has=form).locator("summary").first.click()
        for value in values:
            form.locator(f'[value="{value}"]:visible').first.check()
        return form

    room.start("pooker", names=["north", "east"], options={"packs": "1", "cards": "9"})
    mine, theirs = (room.look(seat)["view"]["hand"] for seat in ("north", "east"))
    # Nine cards hold three of some suit.
    suits = {"S": "spade", "H": "heart", "D": "diamond", "C": "club"}
    suit = max(suits, key=[card[-1] for card in mine].count)
    first, second, *_ = [card for card in mine if card[-1] == suit]
    room.move("east", f"offer north {theirs[0]} for any {suits[suit]}")
    room.move("east", f"offer anyone {theirs[1]} for any {suits[suit]}")
    page.goto(room.link("north"))
    for name, card in (("M1", second), ("1", first)):
        offer = page.get_by_role("group", name=f"Offer {name}")
        offer.locator(f'[value="{card}"]').check()
        press(offer, "Accept", f"accept {name} with {card}")

    card = theirs[0]
    press(fill("notice", "any 8", card), "Notice", f"notice want any 8 have {card}")
    form = fill("offer anyone", card, "any club")
    assert "You give" in form.get_by_role("status").inner_text()
    assert faults(page) == []
    press(form, "Offer anyone", f"offer anyone {card} for any club")
    press(page.get_by_role("group", name="Offer M2"), "Withdraw", "withdraw M2")


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_an_uneven_offer_comes_back_with_its_cards_and_the_reason(room, page, monkeypatch):
    sit(room, monkeypatch, "market")
    page.goto(room.link("north"))
    form = page.locator("form[data-verb=offer]")
    page.locator("summary", has_text="Offer one player").click()
    for name, value in (("slot0", "east"), ("slot1", "2D"), ("slot1", "3D"), ("slot2", "any 7")):
        form.locator(f'[name={name}][value="{value}"]').first.check()
    form.get_by_role("button", name="Offer").click()
    form.get_by_text("A Trade swaps equal numbers of cards").wait_for()
    form.get_by_text("Pick 1 more that you want.").wait_for()
    assert form.locator(":checked").count() == 4

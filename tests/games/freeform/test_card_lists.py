import pytest

from service.games.freeform.pieces.card_lists import read_decks
from service.games.freeform.pieces.decks import parse_decks, write_decks


def cards(text):
    rows = read_decks(text)
    assert parse_decks(write_decks(rows)) == tuple(rows)
    return [(row.deck, row.name, row.copies) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "Ambush\nRain\nambush\n",
        "Ambush, Rain, Ambush",
        "Ambush; Rain; Ambush;",
        "- 2 x Ambush\r\n\r\n- Rain",
        "Name\nAmbush x2\nRain",
        "card,count\nAmbush,2\nRain,1\nSnow,0",
        "Our cards\n\nQty;Card name\n2,0;Ambush\n# to do;more\n1;Rain\n;Total\n",
        "name\tcopies\nAmbush\t1\nRain\t1\nAmbush\t1\nTotal\t3",
    ],
)
def test_a_deck_is_read_however_it_is_listed(text):
    assert cards(text) == [("main", "Ambush", 2), ("main", "Rain", 1)]


def test_one_name_on_each_line_may_have_commas():
    names = [name for _, name, _ in cards("Guns, Germs and Rain\nDeck\nText")]
    assert names == ["Guns, Germs and Rain", "Deck", "Text"]


def test_decks_are_named_by_a_column_or_by_headings():
    expected = [("Events", "Rain", 1), ("Units", "Tank", 1)]
    assert cards("deck,name\nEvents,Rain\nUnits,Tank") == expected
    assert cards("Events:\nRain\n\nUnits:\nTank") == expected


def test_a_word_gives_the_standard_pack():
    assert len(cards("Standard")) == 52
    assert cards("standard with jokers")[-1] == ("standard", "Joker", 2)


def test_other_columns_become_part_of_the_text():
    first, total, _ = read_decks("No.,Card,Ops,Text\n#4,Rain,3,Mud.\n5,Total,,\n6,Fog,,")
    assert (first.number, first.text, total.name) == ("4", "Ops: 3. Mud.", "Total")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it names no card"),
        ("name,copies\n", "it names no card"),
        ("Ambush,2\nRain,1", "can't tell names from columns"),
        ("name,copies\nRain,some", 'row 2: the number of copies is "some"'),
        ("name,copies\nRain,1.000", 'row 2: the number of copies is "1.000"'),
        ("name,copies\nRain, heavy,1", "row 2: it has more cells than the header"),
        ("name,copies\n#REF!,1\nRain,1", "row 2: a cell holds the spreadsheet's error"),
        ("name,number\nRain,2\nFog,2", 'head it "copies"'),
        ("text,copies\nMud,1", 'no column is headed "name"'),
        ("name,deck\nRain,", "row 2: the name of the deck is missing"),
        ("Rain\n???", "row 2: the name .* needs a letter or a digit"),
        ("Our cards\nName\nRain", "row 2: if it is the heading"),
        ("4000 x Rain\n4000 x Fog", "8000 cards, and the most is 5000"),
    ],
)
def test_a_list_that_is_in_doubt_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_decks(text)


@pytest.mark.slow
def test_a_list_of_very_many_lines_is_refused_before_they_are_read():
    with pytest.raises(ValueError, match="may have 10,000 lines"):
        read_decks("Ace\n" * 10_001)


@pytest.mark.slow
def test_a_name_with_a_long_gap_is_too_long():
    with pytest.raises(ValueError, match="characters"):
        read_decks("Fire" + " \u200b" * 25_000 + "Ball\nIce")

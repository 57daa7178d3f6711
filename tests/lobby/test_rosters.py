import pytest

from service.lobby.create import Entrant
from service.lobby.rosters import read_roster

NORTH, EAST = "north@example.org", "east@example.org"


@pytest.mark.parametrize(
    "text",
    [
        f"name,address,points\nnorth,{NORTH},1200\neast,{EAST},-5\n",
        f'Members\r\n\r\nPlayer,E-mail,Score\r\nnorth,{NORTH},"1,200"\r\n,,\r\neast,{EAST},(5)\r\n'
        'Total,,"1,195"\r\n',
        f"sep=;\nPoints;Nick;Mail\n1.200;north;mailto:{NORTH}\n−5;east;{EAST.upper()}",
        f"member\tpoints\nnorth <{NORTH}>\t1200\neast <{EAST}>\t-5",
        f"email,points\n{NORTH},1200\n{EAST},-5",
        f"```csv\nname,email,points\n<b>north</b>,{NORTH},1200\n\x1b[32meast\x1b[0m,{EAST},-5\n```",
        f"| name | where | points |\n|---|---|--:|\n| north | {NORTH} | 1200 |\n|east|{EAST}|-5|",
        f"#,name,nick,email,points,phone,notes\n1,N,north,{NORTH},1200,5550100,away\n"
        f"2,E,east,{EAST},-5,5550101,",
    ],
)
def test_a_list_reads_alike_however_it_was_saved(text):
    roster = read_roster(text)
    assert roster.entrants == [Entrant("north", NORTH), Entrant("east", EAST)]
    assert roster.balances == "name,points\nnorth,1200\neast,-5\n"


def test_whatever_is_changed_or_left_out_is_remarked_on():
    text = f"Our nomic\nname,email,Gold coins,office\nNorth Seat,{NORTH},3,Clerk\nTotal,,3,"
    assert read_roster(text).remarks == [
        'Row 1 is no member, and left out: "Our nomic".',
        'Row 4 is no member, and left out: "Total".',
        'The column "Gold coins" is the currency goldcoins.',
        'Columns left out: "office".',
        'Row 3: "North Seat" is seated as North-Seat.',
    ]
    plain = read_roster(text, with_balances=False)
    assert not plain.balances
    assert 'Columns left out: "Gold coins" and "office".' in plain.remarks


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("east,,1", 'row 3: "east" has no address'),
        ("east,east at example.org,1", "row 3: .* is not a mail address"),
        (f"east,{EAST} west@example.org,1", "row 3: .* more than one address"),
        (f"N.orth,{EAST},1", "row 3: .* same name as the member in row 2"),
        (f"east,{NORTH},1", "row 3: .* same address as the member in row 2"),
        (f"bank,{EAST},1", 'row 3: "bank" is kept for the house'),
        (f"42,{EAST},1", 'row 3: "42" can\'t name a seat'),
        (f"east,{EAST},lots", 'row 3: the coins cell is "lots"'),
        (f'east,{EAST},"1\nwest,west@example.org,2', "row 3: a quotation mark is never closed"),
        ("\n".join(f"m{n},m{n}@example.org,1" for n in range(1000)), "more than 1,000 members"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_row(rows, reason):
    with pytest.raises(ValueError, match=reason):
        read_roster(f"name,address,coins\nnorth,{NORTH},1\n{rows}")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"player,{NORTH},1\neast,{EAST},1", "no row names the columns"),
        ("name,points\nnorth,1", "row 1: the header has no column for the address"),
        ("name,address", "no members"),
    ],
)
def test_a_list_needs_a_header_addresses_and_members(text, reason):
    with pytest.raises(ValueError, match=reason):
        read_roster(text)

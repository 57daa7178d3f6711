import pytest

from service.inputs.addresses import parse_addresses


@pytest.mark.parametrize(
    "pasted",
    [
        "n@example.org, e@example.org",
        "N@Example.org;\r\n\r\n e@example.org;",
        "n@example.org and e@example.org.",
        "n@example.org\te@example.org n@example.org",
        "North Seat <n@example.org>, East <e@example.org>",
        'Seat, North <n@example.org>; "Seat, East" <e@example.org>',
        "n@example.org <mailto:n@example.org>, 'e@example.org' <e@example.org>",
        '"n@example.org" <n@example.org>\nmailto:e@example.org',
    ],
)
def test_addresses_are_read_as_people_paste_them(pasted):
    assert [address for _, address in parse_addresses(pasted)] == ["n@example.org", "e@example.org"]


@pytest.mark.parametrize(
    ("pasted", "culprit"),
    [
        ("n@example.org, east", "'east'"),
        ("east, n@example.org", "'east'"),
        ("n@", "'n@'"),
        ("<>, n@example.org", "not a mail"),
        ("x" * 5001, "5,000"),
    ],
    ids=range(5),
)
def test_a_piece_that_is_no_address_is_named(pasted, culprit):
    with pytest.raises(ValueError, match=culprit):
        parse_addresses(pasted)

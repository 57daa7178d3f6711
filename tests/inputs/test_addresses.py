import pytest

from service.inputs.addresses import check_deliverable
from service.inputs.guest_lists import parse_addresses
from service.tables.seat_names import checked_name, name_for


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
        ("x" * 20_001, "20,000"),
        ("North n@example.org\nEast\nSouth s@example.org", "'East'"),
        ("east and North <n@example.org>", "'east'"),
    ],
    ids=range(7),
)
def test_a_piece_that_is_no_address_is_named(pasted, culprit):
    with pytest.raises(ValueError, match=culprit):
        parse_addresses(pasted)


@pytest.mark.parametrize("parting", ["\n", "\r\n\r\n", ", ", "; "])
@pytest.mark.parametrize(
    "form",
    [
        "{name} {address}",
        "{address} {name}",
        "{name}: {address}",
        "{name}:{address}",
        "{name} - {address}",
        "{name} ({address})",
        "{address} ({name} Seat)",
        "Dr. {name} Seat <{address}>",
        "Prof Dr {name} Seat {address}",
        "Mr. J. {name} <{address}>",
        '"Seat, {name}" <{address}>',
        "Seat, Dr {name} <{address}>",
        '"{name} Seat, PhD" <{address}>',
        "{name}\t{address}",
        "{name}\tSeat\t{address}",
        "{address}\t{name} Seat",
        "{name} <MAILTO:{address}>",
        "{name} [mailto:{address}?subject=Hello]",
        "{name}\n<{address}>",
    ],
)
def test_a_guest_is_named_however_the_name_is_pasted(form, parting):
    people = [("East", "e@example.org"), ("South", "s@example.org")]
    pasted = parting.join(form.format(name=name, address=address) for name, address in people)
    assert [(name_for(*guest, []), guest[1]) for guest in parse_addresses(pasted)] == people


@pytest.mark.parametrize(
    "pasted",
    [
        "Name\tEmail\nEast\te@example.org\tpaid\nSouth\ts@example.org\t",
        "East;e@example.org\nSouth;s@example.org",
        "name,address\nEast,e@example.org\nSouth,s@example.org",
        "Mr,East,Seat,e@example.org\nMs,South,Seat,s@example.org",
        "1. East e@example.org\n2. South s@example.org",
        "To: East <e@example.org>，South <s@example.org>",
        "East e@example.org South s@example.org",
        "e@example.org East s@example.org South",
        "East; east@example.org; South; south@example.org",
    ],
)
def test_a_sheet_or_a_list_is_read_row_by_row(pasted):
    assert [name_for(*guest, []) for guest in parse_addresses(pasted)] == ["East", "South"]


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Иван Петров", "Иван"),
        ("山田 太郎", "山田"),
        ("अनिल कुमार", "अनिल"),
        ("สมศักดิ์ ใจดี", "สมศักดิ์"),
        ("محمد علي", "محمد"),
        ("Zoe\u0308 Seat", "Zoë"),
        ("D'Arcy Seat", "DArcy"),
        ("Dr.East", "East"),
        ("Dr.", "east"),
        ("Prof", "east"),
        ("🙂", "east"),
    ],
)
def test_a_name_in_any_script_names_a_seat_and_a_title_does_not(label, name):
    (guest,) = parse_addresses(f"{label} dr.east@example.org")
    assert checked_name(name_for(*guest, []), []) == name


@pytest.mark.parametrize(
    "address", ["east@gmail", "east@gmail..com", "east@gmail.c", "east@gmail.con", "east@10.0.0.1"]
)
def test_an_address_that_no_mail_can_reach_is_refused(address):
    with pytest.raises(ValueError, match=f"No mail can reach {address}"):
        check_deliverable(address, "localhost")


@pytest.mark.parametrize("address", ["east@localhost", "east@club", "east@xn--bcher-kva.example"])
def test_an_address_of_this_machine_or_of_the_sites_own_domain_is_taken(address):
    assert check_deliverable(address, "club") is None

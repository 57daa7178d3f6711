import pytest

from service.mail.reading import CLOSING, OPENING, read

OURS = f"<p>{OPENING} Your turn.</p><table><tr><td>resign</td></tr></table><p>{CLOSING}</p>"
WROTE = "On Mon, Jan 4, 2027 at 10:00 AM Turnpost &lt;table@example.org&gt; wrote:"
FIELDS = (
    "<b>From:</b> Turnpost &lt;table@example.org&gt;<br><b>Sent:</b> 04 January 2027 10:00<br>"
    "<b>To:</b> Alice<br><b>Subject:</b> MAD table k3x9: alice, bob"
)
CLOSED = {
    "gmail": f'<div class="gmail_quote"><div class="gmail_attr">{WROTE}<br></div>'
    '<blockquote class="gmail_quote">{}</blockquote></div>',
    "apple": f'<div><blockquote type="cite"><div>{WROTE}</div>{{}}</blockquote></div>',
    "thunderbird": f'<div class="moz-cite-prefix">{WROTE}</div>'
    '<blockquote cite="<a@example.org>">{}</blockquote>',
    "yahoo": f'<div class="ydp1yahoo_quoted"><div>{WROTE}</div><div>{{}}</div></div>',
    "proton": f'<div class="protonmail_quote">{WROTE}<blockquote>{{}}</blockquote></div>',
    "gmail forward": '<div class="gmail_quote">resign<div class="gmail_quote">{}</div></div>',
}
OPEN_ENDED = {
    "outlook web": f'<hr><div id="divRplyFwdMsg">{FIELDS}</div><div>{{}}</div>',
    "outlook": f'<div style="border:none;border-top:solid 1pt"><p>{FIELDS}</p></div>{{}}',
    "thunderbird forward": '<div class="moz-forward-container">{}</div>',
}
CLIENTS = CLOSED | OPEN_ENDED


def typed(html):
    return read(f"From: alice@example.com\nContent-Type: text/html\n\n{html}".encode()).typed


@pytest.mark.parametrize("client", CLIENTS)
def test_text_above_and_below_our_mail_is_read(client):
    assert typed(f"<div>draw</div>{CLIENTS[client].format(OURS)}<div>pass</div>") == "draw\n\npass"


@pytest.mark.parametrize("client", CLIENTS)
def test_a_quote_needs_no_markers(client):
    assert typed(f"<div>pass</div>{CLIENTS[client].format('resign')}") == "pass"


def test_gmail_answers_between_quotes_are_kept():
    quote = '<blockquote class="gmail_quote">resign</blockquote>'
    assert typed(f'<div class="gmail_quote">{WROTE}{quote}<div>pass</div>{quote}</div>') == "pass"


def test_a_stray_end_tag_does_not_end_a_quote():
    assert typed("<div>pass<blockquote></div></span>resign</blockquote></div>") == "pass"


def test_lines_and_indentation_are_kept():
    html = "<div>propose\n <b>Quorum</b></div><div><br></div>&nbsp; one<br><pre>  a &lt; b\nc</pre>"
    assert typed(html) == "propose Quorum\n\n  one\n  a < b\nc"


def test_an_indented_paragraph_is_no_quote():
    assert typed('<blockquote style="margin:0 0 0 40px;border:none">pass</blockquote>') == "pass"


def test_a_rule_alone_hides_nothing():
    assert typed('draw<hr><div style="border-top:1px solid">pass</div>').split() == ["draw", "pass"]


@pytest.mark.parametrize(
    "unseen",
    [
        "<style>p > a {}</style>",
        "<title>resign</title>",
        "<!-- <p>resign</p> -->",
        '<div style="display: none">resign</div>',
        '<div class="gmail_signature"><div>Alice</div></div>',
        '<div id="Signature">Alice</div>',
        f"&#{'9' * 5000};",
    ],
    ids=lambda html: html[:20],
)
def test_what_nobody_typed_is_dropped(unseen):
    assert typed(f"{unseen}<div>pass</div>") == "pass"


def test_deep_nesting_is_read():
    assert typed("<div>" * 20_000 + "pass") == "pass"

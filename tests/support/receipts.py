"""A mail's receipt, as people copy, save and forward it."""

import base64
import quopri
import textwrap


def as_brought(mail):
    entry_hash, signature = mail.receipt.split(":")
    wrapped = "\n".join(textwrap.fill(line, 60) for line in mail.text.splitlines())
    encoded = base64.encodebytes(mail.text.encode()).decode()
    return {
        "bare": mail.receipt,
        "in capitals": f"  RECEIPT: {mail.receipt.upper()} \r\n",
        "in a sentence": f"my receipt is {mail.receipt}.",
        "wrapped": textwrap.fill(mail.receipt, 50),
        "on two lines": f"Receipt: {entry_hash}\r\nSignature: {signature}\r\n",
        "on two lines of HTML": f"<p>Receipt: {entry_hash}<br>\nSignature: {signature}</p>",
        "the mail's text": mail.text,
        "the mail's HTML": mail.html,
        "the mail's source": mail.raw.decode(),
        "quoted twice": "Look at this.\n\n" + textwrap.indent(wrapped, "> > "),
        "quoted-printable": quopri.encodestring(mail.text.encode()).decode(),
        "base64": f"Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\n{encoded}",
    }

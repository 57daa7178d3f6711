"""Pass a seat on, as two people would."""


def accept(room, name):
    """Reply to the latest invitation. Returns the one mail that this brings."""
    (*_, invitation) = (mail for mail in room.mails_to(name) if mail.kind == "invitation")
    return room.reply(invitation, "accept")


def pass_on(room, seat, name):
    assert room.post(seat, f"substitute {name}@example.org").status_code == 200
    return accept(room, name)

"""Someone who has been offered a seat in a game under way accepts or declines it."""

from datetime import timedelta

from service.clock import Rate
from service.commands.table.handing_over import check_seat, check_taker, hand_over
from service.deadlines.timeouts import note_activity
from service.engine import Refusal
from service.lobby.answers import InviteeHandler
from service.lobby.replies import read_reply
from service.notify.offers import close_offer
from service.notify.queue import Notice, mail_seat
from service.notify.table_changes import changing_table, log_of
from service.rendering import render
from service.store.models import OfferState, Player, Seat
from service.tables.moderators import title_of
from service.tables.offers import Offer, offer_to
from service.tables.outcome import Outcome, Step, echo, not_done
from service.tables.tokens import seat_link

_ANSWERS = Rate(3, timedelta(days=1))
_NOTHING_ASKED = "Nothing more is asked of you."
CLOSED = {
    OfferState.ACCEPTED: "You have taken the seat. Its own link is in the table's mail to you.",
    OfferState.DECLINED: f"The seat stays as it was, and whoever asked is told. {_NOTHING_ASKED}",
    OfferState.WITHDRAWN: f"The seat is no longer on offer. {_NOTHING_ASKED}",
    OfferState.UNDELIVERED: f"Mail to you has failed, so the offer has ended. {_NOTHING_ASKED}",
    OfferState.EXPIRED: "The offer has run out. If you want the seat, ask to be offered it again.",
    OfferState.LAPSED: f"The game is over, or the seat is out of it. {_NOTHING_ASKED}",
}


class SubstituteHandler(InviteeHandler):
    """It reads the same answers as an invitation to a new table gets."""

    def execute(self) -> Outcome:
        offer = offer_to(self.session, self.seat.id)
        try:
            if not offer.is_open:
                raise Refusal(CLOSED[offer.state])
            if isinstance(reply := read_reply(self.seat, self.row), Outcome):
                return reply
            if reply.name:
                raise Refusal('The seat keeps its name. Answer just "accept" or "decline".')
            move = "accept" if reply.wants_in else "decline"
            if move == "accept":
                self._take_over(offer)
            else:
                close_offer(self.site, self.session, offer, OfferState.DECLINED)
        except Refusal as refusal:
            return Outcome(steps=[not_done(self.row.text, str(refusal))])
        return Outcome(steps=[Step(typed=echo(self.row.text), result="applied", move=move)])

    def _take_over(self, offer: Offer) -> None:
        site, session, seat = self.site, self.session, offer.seat
        taker = session.get_one(Player, self.seat.player_id)
        with changing_table(site, log_of(session, self.table)) as locked:
            check_seat(locked, seat)
            check_taker(locked, taker.email, offer.row.moderator_id)
            close_offer(site, session, offer, OfferState.ACCEPTED)
            if offer.row.moderator_id:
                who = title_of(session.get_one(Seat, offer.row.moderator_id))
                giver, farewell = who.lower(), f"{who} has found a substitute for you."
            else:
                giver, farewell = seat.own_name, f"{offer.row.address} has accepted your seat."
            hand_over(
                locked, seat, taker, f"You have taken the seat that {giver} offered.", farewell
            )
            note_activity(locked)

    def answer(self, outcome: Outcome) -> None:
        """The seat's first mail answers an acceptance, and a refusal needs no answer."""
        site, session, guest = self.site, self.session, self.seat
        if outcome.result == "applied" or not site.allows(session, {f"lobby:{guest.id}": _ANSWERS}):
            return
        link = seat_link(site, session, guest)
        text = render("mail/invitee.txt", outcome=outcome, seat=guest)
        notice = Notice(
            subject=f"The offer of a seat at table {guest.table_id}",
            text=f"{text}\n\nThe offer: {link}",
            button=("Look at the offer", link),
            suggestion=outcome.suggestion,
        )
        mail_seat(site, session, "update", guest, notice)

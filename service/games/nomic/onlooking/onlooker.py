"""The nomic as an onlooker replays it."""

from collections.abc import Iterable
from typing import Any

from service.engine import (
    PACK,
    Archive,
    Dealer,
    Givens,
    Onlooker,
    PublicRecord,
    Refusal,
    StandIn,
    counted,
)
from service.games.nomic.actions import members
from service.games.nomic.actions.elections import stages
from service.games.nomic.actions.proposing.machinery import SETTINGS_SHELF
from service.games.nomic.onlooking import announcements, hidden_cards
from service.games.nomic.onlooking.secret_counts import SEALED
from service.games.nomic.ruleset import history
from service.games.nomic.ruleset.lookups import find_ruleset
from service.games.nomic.state import NomicState


class NomicOnlooker(Onlooker[NomicState]):
    hidden_assets = PACK
    hidden_defaults = ("show best",)
    shelves = (history.SHELF, SETTINGS_SHELF)

    def givens(self, record: PublicRecord, *, sealed: bool) -> dict[str, Any]:
        return announcements.givens(record, sealed=sealed)

    def stand_in(self, state: NomicState, dealer: Dealer, givens: Givens) -> StandIn | None:
        if any(vote.secret for vote in state.proposals) or any(e.secret for e in state.elections):
            givens.require("a secret vote is open, and it may be a ballot")
        if len(state.active) < len(state.members):
            givens.require("it may have made a member active again")
        if ballot := _ballot(state, givens):
            return ballot
        if hidden_cards.trade(state, dealer, givens):
            return None
        if seat := givens.get("active", str):
            if seat not in state.members:
                raise Refusal(f"{seat} is not a member.")
            givens.trust(members.HEARD)
            members.hear(state, dealer, seat)
        else:
            givens.mark(members.unheard(state.report))
        return None

    def follow(
        self, state: NomicState, dealer: Dealer, givens: Givens, seat: str, text: str, key: str
    ) -> bool:
        return hidden_cards.follow(state, dealer, givens, seat, text, key)

    def deeds(self, record: PublicRecord) -> Iterable[str]:
        return announcements.deeds(record)

    def standing(self, archive: Archive) -> str:
        ruleset = find_ruleset(archive, "")
        return (
            f"The ruleset has {counted(len(ruleset['rules']), 'rule')}. Its fingerprint is "
            f"{ruleset['fingerprint']}, which should be the one on the site's ruleset page."
        )


def _ballot(state: NomicState, givens: Givens) -> StandIn | None:
    if cast := givens.get("open vote", tuple[str, str]):
        givens.trust("an open vote that was sealed while another was secret")
        return StandIn(*cast)
    if vote := givens.get("secret vote", tuple[str, int]):
        givens.trust("who cast a secret ballot")
        return StandIn(vote[0], f"vote for {vote[1]}", {"side": SEALED})
    if ballot := givens.get("secret ballot", tuple[str, str]):
        seat, office = ballot
        if not ((election := stages.of_office(state, office)) and election.candidates):
            raise Refusal(f"Nobody stands for {office}.")
        givens.trust("who cast a secret ballot")
        return StandIn(
            seat, f"elect {election.candidates[0]} as {office}", {"candidates": [SEALED]}
        )
    return None

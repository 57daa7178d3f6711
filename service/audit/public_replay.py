"""Replay a running game without its secret, from what is public and what its export gives."""

from dataclasses import replace
from typing import Any

from service.audit import chain
from service.audit.replay import Replay, recall
from service.engine import Givens, Onlooker, Refusal
from service.engine.match import Match


def sealed_body(seq: int, public: dict[str, Any]) -> chain.Body:
    """For an entry that the export does not show. No true entry lacks a channel."""
    if "alias" in public:
        joining = {"seat": public["alias"], "bot": False, "phrase": ""}
        return chain.Body(seq, "", chain.HOST, chain.HOST, "join", None, joining)
    return chain.Body(seq, "", "", "", "", None, public)


class PublicReplay(Replay):
    """Its `givens` must be turned to each entry before that is fed."""

    def _another(self, match: Match | None) -> "PublicReplay":
        return PublicReplay(self._secret, match, self._past, self.givens)

    def _apply(self, body: chain.Body, note: str | None) -> None:
        match, givens = self.match, self.givens
        if not (match and givens and (onlooker := match.game.onlooker)):
            if body.via:
                super()._apply(body, note)
        elif body.via in (chain.HOST, chain.DESK):
            super()._apply(body, note)
        elif body.via:
            _shown(match, onlooker, givens, body)
        else:
            _sealed(match, onlooker, givens, changes=bool(body.detail))


def _sealed(match: Match, onlooker: Onlooker[Any], givens: Givens, *, changes: bool) -> None:
    if stand_in := onlooker.stand_in(match.state, match.dealer, givens):
        move = match.understand(stand_in.seat, stand_in.text, match.open_keys(stand_in.seat))
        if move.command.public:
            raise Refusal(f'"{move.verb}" would not have been sealed.')
        match.apply(replace(move, values={**move.values, **stand_in.hidden}))
    elif changes:
        match.since += 1
        match.ask_afresh()


def _shown(match: Match, onlooker: Onlooker[Any], givens: Givens, body: chain.Body) -> None:
    asked = next((q for q in match.answerable(body.actor) if q.key == body.key), None)
    if asked and onlooker.follow(
        match.state, match.dealer, givens, body.actor, body.move, asked.key
    ):
        no_player = ("clock",) if match.is_bot(body.actor) else ("clock", "bot")
        if body.via not in chain.MOVE_CHANNELS or body.via in no_player:
            raise Refusal(f'It can\'t have come by "{body.via}".')
        match.since += 1
        match.ask_afresh()
    elif body.via == "clock" and asked and asked.ask.default in onlooker.hidden_defaults:
        move = recall(match, replace(body, via="link"), None)
        if move.verb != match.default_move(asked).verb:
            raise Refusal("The clock plays only the default.")
        match.apply(replace(move, defaulted=True))
    else:
        match.apply(recall(match, body, None))

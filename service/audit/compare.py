"""Replay one entry, and hold what was recorded with it to what the rules make."""

from service.audit import chain, rolls
from service.audit.logfile import BadLog
from service.audit.replay import Replay
from service.engine import Refusal
from service.engine.dealer import Effects


def replay_entry(
    replay: Replay,
    body: chain.Body,
    transfers: list[list[str | int]] | None,
    note: str | None = None,
    *,
    discreet: bool = False,
) -> Effects:
    """Raises BadLog. If `discreet` it quotes nothing, since the game may still have secrets."""
    try:
        replay.feed(body, note)
    except (Refusal, ValueError) as error:
        fault = "it does not replay." if discreet else f'"{body.move}" does not replay. {error}'
        raise BadLog.at(body.seq, fault) from error
    except Exception as error:
        # The rules trust what the lobby has checked, such as that no two seats share a name.
        fault = f'"{body.move}" makes the rules fail: {error!r}.'
        raise BadLog.at(body.seq, "it makes the rules fail." if discreet else fault) from error
    effects = replay.match.take_effects() if replay.match else Effects()
    if transfers != [list(vars(transfer).values()) for transfer in effects.transfers]:
        raise BadLog.at(body.seq, "its transfers are not those that the rules make.")
    if not _dice_agree(replay, body, effects):
        raise BadLog.at(body.seq, "its dice are not those that the rules roll.")
    return effects


def _dice_agree(replay: Replay, body: chain.Body, effects: Effects) -> bool:
    """Rolls stand in the entry that made them, or else in one of their own, right after it."""
    recorded, owed = body.detail.get("rolls", []), replay.unlogged_rolls
    replay.unlogged_rolls = [] if recorded else effects.rolls
    if (body.via, body.move) == (chain.HOST, rolls.ENTRY):
        return bool(owed) and recorded == list(map(vars, owed))
    if owed and replay.logs_every_roll:
        return False
    return not recorded or recorded == list(map(vars, effects.rolls))

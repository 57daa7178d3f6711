"""Hold the site's key and checkpoints to those that the witness has kept.

After an alarm the witness follows the site's new history, so that it sees any further change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from service import clock
from service.audit import merkle
from service.audit.site_checkpoints import SiteCheckpoint
from service.engine import counted
from service.witness.folder import Folder, Record
from service.witness.remote import Remote

_CLOCKS_MAY_DIFFER = timedelta(hours=1)


@dataclass(frozen=True)
class _Unproved:
    earlier: SiteCheckpoint
    later: SiteCheckpoint
    path: list[str]


def check_key(folder: Folder, record: Record, key: str) -> None:
    if key != record.key:
        folder.raise_alarm(
            f"The site's key has changed from {record.key} to {key}. Turnpost never changes it, "
            "so the database has been replaced, or another site answers at this address.",
            kept=record,
            new_key=key,
        )
        record.key, record.checkpoints, record.checked = key, [], 0
        record.public, record.exported = {}, {}


def check_checkpoints(folder: Folder, record: Record, remote: Remote) -> bool:
    """Whether the site's list could be followed to its end."""
    shown = remote.checkpoints()
    if not _are_signed_in_order(folder, record, shown):
        return False
    _drop_what_has_changed(folder, record, shown)
    _check_dates(folder, record, shown[len(record.checkpoints) :])
    unproved: list[_Unproved] = []
    breaks: list[tuple[SiteCheckpoint | None, SiteCheckpoint]] = []
    try:
        for new in shown[len(record.checkpoints) :]:
            old = record.checkpoints[-1] if record.checkpoints else None
            if old:
                path = remote.consistency(old.number, new.number) if old.size <= new.size else []
                if not merkle.is_consistent(old.size, old.root, new.size, new.root, path):
                    unproved.append(_Unproved(old, new, path))
            if new.breaks != (old.breaks if old else 0):
                breaks.append((old, new))
            record.checkpoints.append(new)
    finally:
        _raise_for_new_ones(folder, record, unproved, breaks)
    return True


def _are_signed_in_order(folder: Folder, record: Record, shown: Sequence[SiteCheckpoint]) -> bool:
    for number, each in enumerate(shown, start=1):
        if each.number != number:
            words = f"Checkpoint {number} has been withdrawn: {each.name} stands in its place."
        elif not (record.holds(each) or each.is_signed_by(record.key)):
            words = f"The site shows a {each.name} that its key did not sign."
        else:
            continue
        kept = record.checkpoints[number - 1 : number]
        folder.raise_alarm(words, key=record.key, kept=kept, shown=each)
        return False
    return True


def _drop_what_has_changed(folder: Folder, record: Record, shown: Sequence[SiteCheckpoint]) -> None:
    kept = record.checkpoints
    same = next((n for n, each in enumerate(kept) if each not in shown[n : n + 1]), None)
    if same is None:
        return
    if same < len(shown):
        words = (
            f"History has been rewritten. The site signed {kept[same].name} with the root "
            f"{kept[same].root}. It has now signed another checkpoint {same + 1}, of "
            f"{shown[same].at}, with the root {shown[same].root}."
        )
    else:
        words = (
            f"History has been cut short. The site has withdrawn {kept[same].name}"
            f"{', and all that followed it' if kept[same + 1 :] else ''}."
        )
    words += " A restore from an old backup does this too. Ask the operator."
    folder.raise_alarm(words, key=record.key, kept=kept[same:], shown=shown[same : len(kept)])
    record.checkpoints, record.checked = kept[:same], min(record.checked, same)


def _check_dates(folder: Folder, record: Record, new: Sequence[SiteCheckpoint]) -> None:
    latest = clock.now() + _CLOCKS_MAY_DIFFER
    if ahead := [each for each in new if each.moment > latest]:
        folder.raise_alarm(
            f"The site's {ahead[0].name} is dated in the future, so its clock or this machine's "
            "is wrong. That is no proof of rewriting, but no log can be held to that date.",
            key=record.key,
            shown=ahead,
        )
        record.misdated |= {each.signature for each in ahead}


def _raise_for_new_ones(
    folder: Folder,
    record: Record,
    unproved: Sequence[_Unproved],
    breaks: Sequence[tuple[SiteCheckpoint | None, SiteCheckpoint]],
) -> None:
    if unproved:
        folder.raise_alarm(
            "History has been rewritten. The site's proof does not show that the tree of "
            f"{unproved[0].later.name} extends the tree of the checkpoint before it.",
            key=record.key,
            proofs=unproved,
        )
    if breaks:
        old, new = breaks[0]
        rise = new.breaks - (old.breaks if old else 0)
        words = (
            f"History has been rewritten, and the site admits it. At {new.name} it found "
            f"that {counted(rise, 'table')} had lost an entry which it had signed."
            if rise > 0
            else f"The site's count of rewritten logs can only rise, and has fallen at {new.name}."
        )
        folder.raise_alarm(words, key=record.key, before_and_after=breaks)

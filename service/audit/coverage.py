"""How much of an exported log the site's checkpoints cover, by the proofs that it carries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from service.audit.findings import Findings
from service.audit.logfile import BadLog, Line
from service.audit.site_checkpoints import Head, Proof
from service.engine import counted


@dataclass
class Coverage:
    table: str
    site_key: str = ""
    entries: int = 0
    # The last entry that has a proof.
    head: Head | None = None

    def checking(self, lines: Iterable[Line]) -> Iterator[Line]:
        """Hands on each entry once its proof, if any, has been checked. Raises BadLog."""
        for line in lines:
            self.entries = line.seq
            if line.seq == 1:
                self.site_key = str((line.detail or {}).get("site_key"))
            if line.proof:
                self._check(line, line.proof)
                self.head = Head(seq=line.seq, hash=line.hash, proof=line.proof)
            yield line

    def _check(self, line: Line, proof: Proof) -> None:
        signed, last = proof.checkpoint, self.head
        if not signed.is_signed_by(self.site_key):
            raise BadLog.at(line.seq, "its site checkpoint is not signed by the key in entry 1.")
        if not proof.holds_for(self.table, line.seq, line.hash):
            raise BadLog.at(line.seq, f"its proof does not lead to site {signed.name}.")
        if last and signed.number <= last.proof.checkpoint.number:
            raise BadLog.at(line.seq, f"its site checkpoint is no later than entry {last.seq}'s.")

    def findings(self) -> Findings:
        if not self.head:
            return Findings(unchecked=["That a site checkpoint covers it. No entry has a proof."])
        seq, signed, found = self.head.seq, self.head.proof.checkpoint, Findings()
        found.checked.append(
            f"Up to entry {seq}, the log is covered by site {signed.name}, whose root is "
            f"{signed.root}."
        )
        if signed.breaks:
            found.unchecked.append(
                f"Why that checkpoint admits to {counted(signed.breaks, 'changed log')} at this "
                "site. An older receipt would show whether this is one."
            )
        if seq < self.entries:
            found.unchecked.append(
                f"That the log after entry {seq} is in a site checkpoint. None covers it yet."
            )
        found.unchecked.append(
            "That others saw the same site checkpoint. Only a witness can tell: give this file "
            "to turnpost witness with --log."
        )
        return found

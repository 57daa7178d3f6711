"""How much of an exported log the site's checkpoints cover, by the proofs that it carries."""

from dataclasses import dataclass

from service.audit.logfile import BadLog, Line
from service.audit.site_checkpoints import SiteCheckpoint


@dataclass
class Coverage:
    table: str
    site_key: str
    # The last entry that has a proof, and that proof's checkpoint.
    seq: int = 0
    checkpoint: SiteCheckpoint | None = None

    def check(self, line: Line) -> None:
        """Give it each entry in turn. Raises BadLog."""
        if not (proof := line.proof):
            return
        signed = proof.checkpoint
        if not signed.is_signed_by(self.site_key):
            raise BadLog.at(line.seq, "its site checkpoint is not signed by the key in entry 1.")
        if not proof.holds_for(self.table, line.seq, line.hash):
            raise BadLog.at(line.seq, f"its proof does not lead to site {signed.name}.")
        if self.checkpoint and signed.number <= self.checkpoint.number:
            raise BadLog.at(line.seq, f"its site checkpoint is no later than entry {self.seq}'s.")
        self.seq, self.checkpoint = line.seq, signed

"""What a site publishes of its tree, and how that is checked. This needs no database."""

from datetime import datetime
from typing import Annotated

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from service.audit import chain, merkle


def _real_time(text: str) -> str:
    datetime.fromisoformat(text)
    return text


_Hex = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
_Time = Annotated[
    str,
    StringConstraints(
        pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{3})?Z$"
    ),
    AfterValidator(_real_time),
]
# JavaScript reads no larger whole number exactly.
_Count = Annotated[int, Field(ge=0, lt=2**53)]
_Positive = Annotated[int, Field(ge=1, lt=2**53)]
_Path = Annotated[list[_Hex], Field(max_length=64)]
_TableId = Annotated[str, StringConstraints(pattern=r"^[0-9A-Za-z_-]{1,64}$")]


class _Exact(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class SiteCheckpoint(_Exact):
    number: _Positive
    at: _Time
    size: _Positive
    root: _Hex
    breaks: _Count
    signature: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{128}$")]

    @classmethod
    def sign(
        cls, key: Ed25519PrivateKey, number: int, at: str, size: int, root: str, breaks: int
    ) -> "SiteCheckpoint":
        signature = key.sign(_statement(number, at, size, root, breaks)).hex()
        return cls(number=number, at=at, size=size, root=root, breaks=breaks, signature=signature)

    def is_signed_by(self, public_key: str) -> bool:
        statement = _statement(self.number, self.at, self.size, self.root, self.breaks)
        return chain.is_signed(public_key, statement, self.signature)

    @property
    def moment(self) -> datetime:
        return datetime.fromisoformat(self.at)

    @property
    def name(self) -> str:
        return f"checkpoint {self.number} of {self.at}"


def _statement(number: int, at: str, size: int, root: str, breaks: int) -> bytes:
    return f"turnpost-checkpoint:1:{number}:{at}:{size}:{root}:{breaks}".encode()


def head_leaf(salt: str, table: str, seq: int, entry_hash: str) -> str:
    data = chain.commit(salt, f"turnpost-head:1:{table}:{seq}:{entry_hash}")
    return merkle.leaf_hash(bytes.fromhex(data))


class Proof(_Exact):
    """That an entry was its table's head at a checkpoint."""

    checkpoint: SiteCheckpoint
    index: _Count
    salt: _Hex
    path: _Path

    def holds_for(self, table: str, seq: int, entry_hash: str) -> bool:
        leaf, tree = head_leaf(self.salt, table, seq, entry_hash), self.checkpoint
        return merkle.is_included(leaf, self.index, tree.size, self.path, tree.root)


class Head(_Exact):
    """An opened leaf."""

    seq: _Positive
    hash: _Hex
    proof: Proof


class _Answer(BaseModel):
    """The JSON of a route. A later release may add fields. An empty list is the last page."""

    model_config = ConfigDict(strict=True)


class SiteKey(_Answer):
    key: _Hex


class Checkpoints(_Answer):
    checkpoints: list[SiteCheckpoint]


class Consistency(_Answer):
    path: _Path


class PublicTable(_Answer):
    """The number of its latest head, and the hash that its log now has there, if any."""

    table: _TableId
    seq: _Positive
    hash: _Hex | None


class PublicTables(_Answer):
    tables: list[PublicTable]


class Heads(_Answer):
    heads: list[Head]


class Commitments(_Answer):
    commitments: list[_Hex]

"""The Merkle tree of RFC 9162, section 2.1. Hashes are in hex.

A subtree is named by the range of its leaves. Only full subtrees, whose size is a power of two,
need to be stored: they never change, and any other is hashed from a few of them.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

Nodes = Mapping[range, str]


def leaf_hash(data: bytes) -> str:
    return hashlib.sha256(b"\0" + data).hexdigest()


def _parent(left: str, right: str) -> str:
    return hashlib.sha256(b"\1" + bytes.fromhex(left + right)).hexdigest()


def _halves(tree: range) -> tuple[range, range]:
    split = 1 << ((len(tree) - 1).bit_length() - 1)
    return tree[:split], tree[split:]


def full_parts(tree: range) -> list[range]:
    if len(tree).bit_count() <= 1:
        return [tree] if tree else []
    left, right = _halves(tree)
    return [left, *full_parts(right)]


def hash_of(tree: range, nodes: Nodes) -> str:
    """`nodes` has the tree's full parts."""
    if not tree:
        return hashlib.sha256().hexdigest()
    if len(tree).bit_count() == 1:
        return nodes[tree]
    left, right = _halves(tree)
    return _parent(nodes[left], hash_of(right, nodes))


def grow(size: int, nodes: Nodes, leaves: Iterable[str]) -> dict[range, str]:
    """The full subtrees that these leaves complete. `nodes` has the full parts of the old tree."""
    known = dict(nodes)
    for index, leaf in enumerate(leaves, start=size):
        tree = range(index, index + 1)
        known[tree] = leaf
        while tree.stop % (2 * len(tree)) == 0:
            left = range(tree.start - len(tree), tree.start)
            known[range(left.start, tree.stop)] = _parent(known[left], known[tree])
            tree = range(left.start, tree.stop)
    return {tree: value for tree, value in known.items() if tree.stop > size}


def inclusion_path(index: int, size: int) -> list[range]:
    """The subtrees whose hashes prove that a leaf is in the tree, from the leaf upwards."""
    tree, path = range(size), []
    while len(tree) > 1:
        left, right = _halves(tree)
        tree, other = (left, right) if index in left else (right, left)
        path.append(other)
    return path[::-1]


def consistency_path(old: int, new: int) -> list[range]:
    """The subtrees whose hashes prove that one tree extends another. 0 < old <= new."""
    tree, path = range(new), []
    while tree.stop != old:
        left, right = _halves(tree)
        tree, other = (left, right) if old <= left.stop else (right, left)
        path.append(other)
    # A subtree that starts at 0 is the old tree itself, whose root the checker has.
    return ([tree] if tree.start else []) + path[::-1]


def is_included(leaf: str, index: int, size: int, path: Sequence[str], root: str) -> bool:
    if not 0 <= index < size or len(trees := inclusion_path(index, size)) != len(path):
        return False
    for tree, other in zip(trees, path, strict=True):
        leaf = _parent(other, leaf) if tree.start < index else _parent(leaf, other)
    return leaf == root


def is_consistent(old: int, old_root: str, new: int, new_root: str, path: Sequence[str]) -> bool:
    if not 0 < old <= new or len(trees := consistency_path(old, new)) != len(path):
        return False
    steps = list(zip(trees, path, strict=True))
    before = after = steps.pop(0)[1] if trees and trees[0].stop == old else old_root
    for tree, other in steps:
        if tree.start < old:
            before, after = _parent(other, before), _parent(other, after)
        else:
            after = _parent(after, other)
    return (before, after) == (old_root, new_root)

"""The tree, against RFC 9162's example, Certificate Transparency's vectors and a naive version."""

from hashlib import sha256

import pytest

from service.audit import merkle

CT_LEAVES = (
    *("", "00", "10", "2021", "3031", "40414243", "5051525354555657"),
    "606162636465666768696a6b6c6d6e6f",
)
CT_ROOTS = [
    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d",
    "fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125",
    "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77",
    "d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7",
    "4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4",
    "76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef",
    "ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c",
    "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
]
CT_PATH_OF_5_IN_8 = [
    "bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b",
    "ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0",
    "d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7",
]
CT_FROM_6_TO_8 = [
    "0ebc5d3437fbe2db158b9f126a1d118e308181031d0a949f8dededebc558ef6a",
    "ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0",
    "d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7",
]
CT_FROM_2_TO_5 = [
    "5f083f0a1a33ca076a95279832580db3e0ef4584bdff1f54c8a360f50de3031e",
    "bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b",
]
WRONG = "0" * 64


def hashes(trees, nodes):
    return [merkle.hash_of(tree, nodes) for tree in trees]


def test_roots_and_proofs_are_those_that_certificate_transparency_publishes():
    nodes = merkle.grow(0, {}, [merkle.leaf_hash(bytes.fromhex(leaf)) for leaf in CT_LEAVES])
    assert hashes(map(range, range(9)), nodes) == CT_ROOTS
    assert hashes(merkle.inclusion_path(5, 8), nodes) == CT_PATH_OF_5_IN_8
    assert hashes(merkle.consistency_path(6, 8), nodes) == CT_FROM_6_TO_8
    assert hashes(merkle.consistency_path(2, 5), nodes) == CT_FROM_2_TO_5
    assert merkle.is_included(nodes[range(5, 6)], 5, 8, CT_PATH_OF_5_IN_8, CT_ROOTS[8])
    assert merkle.is_consistent(6, CT_ROOTS[6], 8, CT_ROOTS[8], CT_FROM_6_TO_8)
    assert merkle.is_consistent(2, CT_ROOTS[2], 5, CT_ROOTS[5], CT_FROM_2_TO_5)


def test_the_paths_in_a_tree_of_seven_are_those_of_the_rfcs_example():
    names = {range(n, n + 1): name for n, name in enumerate("abcdefj")}
    names |= {range(2): "g", range(2, 4): "h", range(4, 6): "i", range(4): "k", range(4, 7): "l"}

    def spelt(path):
        return "".join(names[tree] for tree in path)

    assert [spelt(merkle.inclusion_path(n, 7)) for n in (0, 3, 4, 6)] == ["bhl", "cgl", "fjk", "ik"]
    assert [spelt(merkle.consistency_path(n, 7)) for n in (3, 4, 6)] == ["cdgl", "l", "ijk"]


def split(data):
    return max(2**power for power in range(8) if 2**power < len(data))


def root(data):
    if len(data) == 1:
        return sha256(b"\0" + data[0]).hexdigest()
    k = split(data)
    return sha256(b"\1" + bytes.fromhex(root(data[:k]) + root(data[k:]))).hexdigest()


def inclusion(m, data):
    if len(data) == 1:
        return []
    if m < (k := split(data)):
        return [*inclusion(m, data[:k]), root(data[k:])]
    return [*inclusion(m - k, data[k:]), root(data[:k])]


def consistency(m, data, whole=True):
    if m == len(data):
        return [] if whole else [root(data)]
    if m <= (k := split(data)):
        return [*consistency(m, data[:k], whole), root(data[k:])]
    return [*consistency(m - k, data[k:], False), root(data[:k])]


def spoilt(path):
    yield from ([*path[:n], WRONG, *path[n + 1 :]] for n in range(len(path) + 1))
    yield from (path[:n] + path[n + 1 :] for n in range(len(path)))


@pytest.mark.slow
def test_every_small_tree_agrees_with_the_recursive_definition_and_no_spoilt_proof_passes():
    for size in range(1, 36):
        data, nodes = [bytes([n]) for n in range(size)], {}
        for start in range(0, size, 3):
            edge = {part: nodes[part] for part in merkle.full_parts(range(start))}
            nodes |= merkle.grow(start, edge, map(merkle.leaf_hash, data[start : start + 3]))
        top = root(data)
        assert merkle.hash_of(range(size), nodes) == top
        for n in range(size):
            leaf, path = root([data[n]]), inclusion(n, data)
            assert hashes(merkle.inclusion_path(n, size), nodes) == path
            fits = [m for m in range(-1, size + 2) if merkle.is_included(leaf, m, size, path, top)]
            assert fits == [n]
            assert not any(merkle.is_included(leaf, n, size, bad, top) for bad in spoilt(path))

            old, before, path = n + 1, root(data[: n + 1]), consistency(n + 1, data)
            assert hashes(merkle.consistency_path(old, size), nodes) == path
            assert merkle.is_consistent(old, before, size, top, path)
            assert not merkle.is_consistent(old, WRONG, size, top, path)
            assert not merkle.is_consistent(old, before, size, WRONG, path)
            assert not merkle.is_consistent(size + 1, before, size, top, path)
            assert not any(merkle.is_consistent(old, before, size, top, b) for b in spoilt(path))

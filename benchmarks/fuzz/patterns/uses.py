"""Find the service's regular expressions, and how each is applied."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from random import Random
from types import ModuleType
from typing import NamedTuple

from benchmarks.fuzz.targets import TARGETS

_ROOT = Path(__file__).parents[3]
_FOLDERS = ("service", "workers")
_ANCHORED = ("match", "fullmatch")
_METHODS = (*_ANCHORED, "search", "findall", "finditer", "sub", "subn", "split")
_SEEDS = 60


class Use(NamedTuple):
    # The module, and the pattern's name in it or else the function that applies it.
    name: str
    pattern: re.Pattern
    method: str


def all_uses() -> set[Use]:
    """A pattern of which no use is found is taken to be searched for, which is the worst case."""
    paths = sorted(path for folder in _FOLDERS for path in (_ROOT / folder).rglob("*.py"))
    modules = [
        import_module(".".join(path.relative_to(_ROOT).with_suffix("").parts))
        for path in paths
        if "migrations" not in path.parts and not path.stem.startswith("__")
    ]
    uses = {use for module in modules for use in _written(module)} | _seen_in_seeds()
    used = {use.pattern for use in uses}
    return uses | {
        Use(f"{module.__name__}.{name}", pattern, "search")
        for module in modules
        for name, value in vars(module).items()
        for pattern in _held_in(value)
        if pattern not in used
    }


def _use(names: dict, function: str, pattern: re.Pattern, method: str) -> Use:
    name = next((name for name, value in names.items() if value is pattern), function)
    return Use(f"{names['__name__']}.{name}", pattern, method)


def _held_in(value: object) -> Iterator[re.Pattern]:
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _held_in(item)


def _written(module: ModuleType) -> Iterator[Use]:
    """Those that the source gives away, with no need of a function's own variables."""
    for function, node in _nodes(ast.parse(Path(module.__file__).read_bytes()), "<module>"):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re"), method), [text, *rest], keywords):
                given = [*rest, *(keyword.value for keyword in keywords)]
                flags = [flag for flag in map(ast.unparse, given) if re.match(r"re\.[A-Z]", flag)]
                source = f"re.compile({ast.unparse(text)}, {' | '.join(flags) or 0})"
            case ast.Attribute(ast.Name() | ast.Attribute() as owner, method):
                source = ast.unparse(owner)
            case _:
                continue
        if method in _METHODS:
            with suppress(NameError, AttributeError):
                if isinstance(pattern := eval(source, vars(module)), re.Pattern):
                    yield _use(vars(module), function, pattern, method)


def _nodes(node: ast.AST, function: str) -> Iterator[tuple[str, ast.AST]]:
    yield function, node
    for child in ast.iter_child_nodes(node):
        yield from _nodes(child, node.name if isinstance(node, ast.FunctionDef) else function)


def _seen_in_seeds() -> set[Use]:
    """Those that run on the fuzz targets' seeds, wherever they were built."""
    seen = {}

    def watch(frame, event: str, called) -> None:
        if event == "c_call" and type(pattern := called.__self__) is re.Pattern:
            while frame.f_globals is vars(re) or frame.f_code.co_name.startswith("<"):
                if frame.f_code.co_name == "<module>":
                    break
                frame = frame.f_back
            key = (frame.f_code.co_filename, frame.f_code.co_name, pattern, called.__name__)
            seen[key] = frame.f_globals

    for name, target in TARGETS.items():
        seeds = target.seeds()
        sys.setprofile(watch)
        for seed in Random(name).sample(seeds, min(len(seeds), _SEEDS)):
            # Faults are for the fuzzer to report.
            with suppress(Exception):
                target.run(seed)
        sys.setprofile(None)
    return {
        _use(names, function, pattern, method)
        for (_, function, pattern, method), names in seen.items()
        if method in _METHODS and names.get("__name__", "").startswith(_FOLDERS)
    }

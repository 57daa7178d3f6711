"""Jinja, less the work that it does at each import and call for features that we do not use."""

from collections.abc import Callable, MutableMapping
from types import BuiltinFunctionType
from typing import Any

import jinja2
from jinja2.runtime import Context, Macro

_OF_A_DICT = frozenset(dir(dict))


class _Context(Context):
    def call(self, callee: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Jinja asks at length whether each callee wants the context. For these it is known."""
        kind: type = type(callee)
        if kind is not Macro and kind is not BuiltinFunctionType:
            return super().call(callee, *args, **kwargs)
        if kwargs:
            kwargs.pop("_block_vars", None)
            kwargs.pop("_loop_vars", None)
        return callee(self.eval_ctx, *args, **kwargs) if kind is Macro else callee(*args, **kwargs)


class Environment(jinja2.Environment):
    """Its globals must be set before it loads a template."""

    context_class = _Context

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A view is made of dicts, and Jinja would raise and catch an error for each field."""
        if type(obj) is dict and attribute in obj and attribute not in _OF_A_DICT:
            return obj[attribute]
        try:
            return getattr(obj, attribute)
        except AttributeError:
            return super().getattr(obj, attribute)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Jinja's own is a ChainMap, which each import and include would walk.
        return {**self.globals, **(d or {})}

"""The templates, shared by mail and pages."""

from datetime import datetime
from functools import cache
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from service import clock
from service.engine import counted, listing

# A wheel carries the templates inside the package. A checkout's own take precedence, because
# an editable install holds only a copy.
_PACKAGE = Path(__file__).parent
_CHECKOUT = _PACKAGE.parent / "templates"
TEMPLATES = _CHECKOUT if (_CHECKOUT / "games").is_dir() else _PACKAGE / "templates"


def _when(stamp: str) -> str:
    moment = datetime.fromisoformat(stamp)
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M} UTC"


def _time_left(stamp: str, since: str) -> str:
    return clock.describe_duration(datetime.fromisoformat(stamp) - datetime.fromisoformat(since))


def _markdown(text: str) -> Markup:
    return Markup(MarkdownIt("commonmark", {"html": False}).enable("table").render(text))


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(
        counted=counted, listing=listing, markdown=_markdown, time_left=_time_left, when=_when
    )
    return templates


def render(name: str, /, **context: object) -> str:
    return environment().get_template(name).render(context)


def rules_text(game: str) -> str:
    """The game's rules page, in Markdown."""
    return render(f"games/{game}/rules.md")

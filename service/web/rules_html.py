"""A game's rules as HTML whose tables a narrow screen can show."""

from itertools import cycle

from markupsafe import Markup

from service.rendering import markdown_parser

_MOST_COLUMNS = 4


def rules_html(text: str) -> Markup:
    """Each cell names its column, so that the stylesheet can set a wide table's rows as blocks."""
    parser = markdown_parser()
    tokens = parser.parse(text)
    for start, table in (
        (n, token) for n, token in enumerate(tokens) if token.type == "table_open"
    ):
        end = next(n for n in range(start, len(tokens)) if tokens[n].type == "table_close")
        heads = [tokens[n + 1].content for n in range(start, end) if tokens[n].type == "th_open"]
        cells = (token for token in tokens[start:end] if token.type == "td_open")
        for cell, head in zip(cells, cycle(heads)):
            cell.attrSet("data-column", head)
        # One that is still too wide scrolls by itself, and a keyboard must be able to reach it.
        table.attrSet("tabindex", "0")
        if len(heads) > _MOST_COLUMNS:
            table.attrSet("class", "many-columns")
    return Markup(parser.renderer.render(tokens, parser.options, {}))

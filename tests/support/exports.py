"""An export's lines, as a file again."""

import io
import json
from pathlib import Path

from service.audit.verify import verify


def saved(lines, newline="\n", encoding="utf-8"):
    return io.BytesIO("".join(json.dumps(line) + newline for line in lines).encode(encoding))


def vectors():
    page = Path(__file__).parents[2] / "docs" / "developers" / "log-format.md"
    return json.loads(page.read_text(encoding="utf-8").split("```json")[-1].split("```")[0])


def verified(lines):
    return verify(saved(lines))

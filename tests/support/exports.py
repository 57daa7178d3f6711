"""An export's lines, as a file again."""

import io
import json

from service.audit.verify import verify


def saved(lines, newline="\n", encoding="utf-8"):
    return io.BytesIO("".join(json.dumps(line) + newline for line in lines).encode(encoding))


def verified(lines):
    return verify(saved(lines))

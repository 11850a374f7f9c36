"""Finding the JSON in a model's reply."""

import json
import re
from typing import Any

_OBJECT_START = re.compile(r'\{\s*["}]')
_MAX_FALSE_STARTS = 50

# Models often leave real line breaks inside strings.
_DECODER = json.JSONDecoder(strict=False)


def last_json_object(reply: str) -> dict[str, Any] | None:
    """The last outermost object: models think aloud, quote their input and add code fences first."""
    found, position, false_starts = None, 0, 0
    while start := _OBJECT_START.search(reply, position):
        try:
            found, position = _DECODER.raw_decode(reply, start.start())
            # Python reads NaN and half a surrogate pair, which could be neither sent nor printed.
            json.dumps(found, allow_nan=False, ensure_ascii=False).encode()
        except (ValueError, RecursionError):
            # An object quoted earlier must not stand in for an answer that was cut off.
            found, position, false_starts = None, start.end(), false_starts + 1
            if false_starts == _MAX_FALSE_STARTS:
                break
    return found

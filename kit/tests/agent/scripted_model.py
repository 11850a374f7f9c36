"""A scripted stand-in for a model command: it fills in the JSON Schema on the prompt's last line."""

import json
import sys

SENTENCE = "This text is scripted, and judges nothing. "


def fill(schema):
    if "enum" in schema:
        return next(choice for choice in schema["enum"] if choice)
    kind = schema["type"]
    match kind if isinstance(kind, str) else kind[0]:
        case "object":
            return {name: fill(schema["properties"][name]) for name in schema.get("required", [])}
        case "array":
            count, items = schema.get("minItems", 1), schema["items"]
            return items["enum"][:count] if "enum" in items else [fill(items)] * count
        case "string":
            return (SENTENCE * 8)[: schema.get("maxLength")].strip()
        case "boolean":
            return True
    return 3


def reply_to(prompt):
    last_line = prompt.strip().splitlines()[-1]
    return fill(json.loads(last_line)) if last_line.startswith("{") else SENTENCE


if __name__ == "__main__":
    print(json.dumps(reply_to(sys.stdin.read())))

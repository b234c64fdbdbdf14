"""From a level to its JSON."""

import json

from .level import VERSION, Level


def to_json(level: Level) -> bytes:
    """The level with a line for each goal and wall, so that it is easy to edit and compare."""
    members = []
    for name, value in {"version": VERSION, **vars(level)}.items():
        if name in ("goals", "walls") and value:
            rows = ",\n".join(f"    {json.dumps(row)}" for row in value)
            members.append(f'  "{name}": [\n{rows}\n  ]')
        else:
            members.append(f'  "{name}": {json.dumps(value)}')
    return ("{\n" + ",\n".join(members) + "\n}\n").encode()

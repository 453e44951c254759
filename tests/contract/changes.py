"""Compare a locked release with today's mapkit. Each function lists the changes that are not additions."""

from itertools import takewhile


def in_commands(old, new):
    for command, params in old.items():
        if command not in new:
            yield f"{command} is gone"
            continue
        for name, param in new[command].items():
            if param["required"] and not params.get(name, {}).get("required"):
                yield f"{command}: {name} is now required"
        for name, before in params.items():
            now = new[command].get(name)
            if now is None:
                yield f"{command}: {name} is gone"
            elif not _accepts_as_much(before, now):
                yield f"{command}: {name} was {before} and is now {now}"


def _accepts_as_much(old, new):
    return (
        old["values"] == new["values"]
        and old.get("default") in (None, new.get("default"))
        and ("choices" not in new or ("choices" in old and set(old["choices"]) <= set(new["choices"])))
        and ("min" not in new or ("min" in old and new["min"] <= old["min"]))
        and ("max" not in new or ("max" in old and new["max"] >= old["max"]))
    )


def in_library(old, new, old_class="mapkit", new_class="mapkit", seen=frozenset()):
    """Classes are paired by where they are returned, so one that was never exported may be renamed."""
    if (old_class, new_class) in seen:
        return
    seen |= {(old_class, new_class)}
    for name, before in old[old_class].items():
        where, now = f"{old_class}.{name}", new[new_class].get(name)
        if now is None:
            yield f"{where} is gone"
            continue
        if before.get("order") != now.get("order"):
            yield f"{old_class} unpacked as {before.get('order')} and now as {now.get('order')}"
        if not _same_calls_work(before.get("parameters"), now.get("parameters")):
            yield f"{where} took {before.get('parameters')} and now takes {now.get('parameters')}"
        # The sample map may leave a member empty today. Then there is nothing to compare.
        for kind in before.get("holds", ()) if now.get("holds") else ():
            nesting, bare = _split(kind)
            alike = [other for depth, other in map(_split, now["holds"]) if depth == nesting]
            if bare in old and (classes := [bare] if bare in alike else [c for c in alike if c in new]):
                yield from min((list(in_library(old, new, bare, other, seen)) for other in classes), key=len)
            elif bare not in alike:
                yield f"{where} held {kind} and now holds {now['holds']}"


def _split(kind):
    bare = kind.lstrip("[]{}")
    return kind.removesuffix(bare), bare


def _same_calls_work(old, new):
    if old is None or new is None:
        return old == new

    def positional(parameters):
        return [each.partition("=")[0] for each in takewhile(lambda each: each[0] != "*", parameters)]

    if new[-1:] == ["**options"] and "*" in old:  # Such a function's keywords are tested by calling it.
        old = old[: old.index("*")]
    names = {each.partition("=")[0] for each in new}
    return (
        positional(new)[: len(positional(old))] == positional(old)
        and all(each in new if "=" in each else each in names for each in old if each != "*")
        and all("=" in each or each.startswith("*") or each in old for each in new)
    )


def in_schema(old, new, command):
    """Keys, enum values and kinds of record may be added. No key may go, change type or become optional."""

    def resolved(node, schema):
        return schema["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    def compare(before, now, where, seen):
        if (id(before := resolved(before, old)), id(now := resolved(now, new))) in seen:
            return
        seen |= {(id(before), id(now))}
        if "anyOf" in before or "anyOf" in now:
            olds, news = before.get("anyOf", [before]), now.get("anyOf", [now])
            if {"type": "null"} in news and {"type": "null"} not in olds:
                yield f"{where} may now be null"
            for choice in olds:
                yield from min((list(compare(choice, other, where, seen)) for other in news), key=len)
            return
        for key in ("type", "minItems", "maxItems"):
            if before.get(key) != now.get(key):
                yield f"{where} had {key} {before.get(key)} and now has {now.get(key)}"
        for value in before.get("enum", ()):
            if value not in now.get("enum", ()):
                yield f"{where} can no longer be {value!r}"
        for key, child in before.get("properties", {}).items():
            if key not in now.get("properties", {}):
                yield f"{where}.{key} is gone"
            elif key in before["required"] and key not in now["required"]:
                yield f"{where}.{key} is now optional"
            else:
                yield from compare(child, now["properties"][key], f"{where}.{key}", seen)
        for key in ("items", "additionalProperties"):
            if key in before:
                yield from compare(before[key], now.get(key, {}), f"{where}[]", seen)
        for one, other in zip(before.get("prefixItems", ()), now.get("prefixItems", ()), strict=False):
            yield from compare(one, other, f"{where}[]", seen)

    yield from compare(old["$defs"][command], new["$defs"][command], command, frozenset())
    yield from compare(old["then"], new["then"], "the error line", frozenset())


def in_document(old, new, where=""):
    """Keys that a printed document has lost. Values may differ, since a wrong answer may be corrected."""
    if isinstance(old, dict) and isinstance(new, dict) and old.get("kind") == new.get("kind"):
        for key, value in old.items():
            yield from in_document(value, new[key], f"{where}.{key}") if key in new else [f"{where}.{key}"]
    elif isinstance(old, list) and isinstance(new, list):
        for one, other in zip(old, new, strict=False):
            yield from in_document(one, other, f"{where}[]")

"""Checks docs/scene.schema.json against the scene reader's source, and the scenes against it."""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema

SCHEMA = json.loads(Path("docs/scene.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)

# Each is one mistake away from a scene.
WRONG = [
    {"size": None},
    {"version": 2},
    {"background": [255, 0, 0]},
    {"camera": {"eye": [0, 0, 1]}},
    {"camera": {"type": "orthographic", "eye": [0, 0, 1]}},
    {"camera": {"type": "perspective", "eye": [0, 0, 1], "height": 2}},
    {"draws": [{"children": [{"tnit": "#fff"}]}]},
    {"draws": [{"blend": "over"}]},
    {"draws": [{"matrix": [0] * 16, "scale": 2}]},
    {"meshes": {"m": {"shape": "ring", "radius": 1}}},
    {"lighting": {"lights": [{"type": "ambient", "position": [0, 0]}]}},
]


def fault_in(scene):
    """Why the schema refuses a scene, or None."""
    error = jsonschema.exceptions.best_match(VALIDATOR.iter_errors(scene))
    return error and f"{'.'.join(map(str, error.absolute_path))}: {error.message[:200]}"


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


def reader_lists():
    """The names in each Key table and each KEYWORD_READER, once the macros are expanded."""
    command = os.environ["PREPROCESS"] + " common/scene/*.c"
    source = subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE).stdout.decode()
    tables = re.findall(r"\bKey ?\w*\[\](?: =|\)) ?\{(.*?)\{0\}", source, re.S)
    keywords = re.findall(r"\bwords\[\] = \{(.*?)\}", source, re.S)
    return ({frozenset(re.findall(r'\{"([^"]+)",', table)) for table in tables},
            {frozenset(re.findall(r'"([^"]+)"', words)) for words in keywords})


def unmatched(ours, theirs, our_name, their_name):
    for names in ours - theirs:
        nearest = min(theirs, key=lambda other: len(other ^ names))
        yield (f"{our_name} has {sorted(names)}; the nearest in {their_name} lacks "
               f"{sorted(names - nearest)} and adds {sorted(nearest - names)}")


def the_keys_and_keywords_are_the_readers():
    tables, keywords = reader_lists()
    parts = list(objects_in(SCHEMA))
    objects = {frozenset(p["properties"]) for p in parts if p.get("additionalProperties") is False}
    enums = {frozenset(p["enum"]) for p in parts if isinstance(p.get("enum", [0])[0], str)}
    yield from unmatched(tables, objects, "the reader", "the schema")
    yield from unmatched(objects, tables, "the schema", "the reader")
    yield from unmatched(keywords, enums, "the reader", "the schema")
    # One form of a camera or a mesh lists only the types that it is for.
    invented = {enum for enum in enums if not any(enum <= words for words in keywords)}
    yield from unmatched(invented, keywords, "the schema", "the reader")


def the_manual_names_each_key():
    manual = " ".join(page.read_text() for page in Path("docs").glob("*.md"))
    for key in sorted(frozenset().union(*reader_lists()[0])):
        if not re.search(f'[`".]{re.escape(key)}[`"]', manual):
            yield f"no page in docs/ names the key {key}"


def each_scene_is_valid():
    paths = [p for top in ("golden", "examples", "docs") for p in Path(top).rglob("*.scene.json")]
    assert paths
    for path in sorted(paths):
        if fault := fault_in(json.loads(path.read_text())):
            yield f"{path}: {fault}"


def mistakes_are_refused():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for keys in WRONG:
        if not fault_in({"size": [1, 1], **keys}):
            yield f"the schema takes {keys}"


def run_checks(title, checks):
    """Each check gives its faults. Prints them and a count, and exits."""
    failed = 0
    for check in checks:
        faults = list(check)
        failed += bool(faults)
        for fault in faults:
            print(fault, file=sys.stderr)
    print(f"{title}: {len(checks) - failed} passed, {failed} failed")
    sys.exit(failed > 0)


if __name__ == "__main__":
    run_checks("schema", [the_keys_and_keywords_are_the_readers(), the_manual_names_each_key(),
                          each_scene_is_valid(), mistakes_are_refused()])

"""examples.py PREFIX: runs the manual's examples with the Rastrum that is installed there.

Each page gets a copy of project/, in which its fenced blocks run in order:

    sh        is run, with stand_ins.sh
    console   likewise each `$ ` line, which must print the lines below it
    c         is built with pkg-config and run; a fragment is put inside fragment.h
    json      is checked against the schema and drawn; a part is put inside context.scene.json
    glsl      is drawn; a first line `// FILE` saves it, and pairs it with its .vert in golden/shaders

`<!-- output varies -->` above a console block leaves its output unchecked, and `<!-- build only -->`
above C leaves it unrun.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from schema import fault_in, objects_in, run_checks

CHECKOUT = Path.cwd()
HERE = CHECKOUT / "tests/docs"
PREFIX = sys.argv[1]
ENVIRONMENT = {**os.environ, "CHECKOUT": str(CHECKOUT), "PKG_CONFIG_PATH": f"{PREFIX}/lib/pkgconfig",
               "PATH": f"{PREFIX}/bin:{os.environ['PATH']}", "BASH_ENV": str(HERE / "stand_ins.sh")}
BLOCK = re.compile(r"^(?: *<!-- (?P<mark>[a-z ]+) -->\n)? *```(?P<language>\w*)\n(?P<text>.*?)^ *```$",
                   re.M | re.S)
NOT_RUN = {"text", "yaml", "cmake"}


class Fault(Exception):
    pass


def shell(script):
    result = subprocess.run(["bash", "-euo", "pipefail", "-c", script], env=ENVIRONMENT, text=True,
                            stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    if result.returncode:
        raise Fault(f"exit status {result.returncode}\n{result.stdout}{result.stderr}")
    return result.stdout


def run_sh(text, mark):
    shell(text)


def run_console(text, mark):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        printed = shell(command)
        if printed != shown and mark != "output varies":
            raise Fault(f"it prints:\n{printed}")


def program_around(fragment):
    includes = "".join(re.findall(r"^#include.*\n", fragment, re.M))
    body = re.sub(r"^#include.*", "", fragment, flags=re.M)
    outside = ""
    if test := re.search(r"^static void (\w+)\(void \*\*state\)", body, re.M):
        outside = body
        body = f'setenv("RASTRUM_UPDATE", "1", 1); {test[1]}(&(void *){{ctx}});'
    elif re.search(r"\brast_draw\w*\(", body) and "rast_begin" not in body:
        body = f"rast_begin(ctx, target, NULL);\n{{\n{body}\n}}\nrast_end(ctx, &error);"
    return (f'#include "{HERE}/fragment.h"\n#include <stdlib.h>\n{includes}{outside}\n'
            f"static void run_fragment(void) {{\n{body}\n}}\n")


def run_c(text, mark):
    whole = "int main(" in text
    Path("block.c").write_text(text if whole else program_around(text))
    shell(f"$CC -Wall -Werror {'' if whole else '-Wno-unused'} block.c -o block -lcmocka "
          "$(pkg-config --cflags --libs rastrum)")
    if mark != "build only":
        shell("./block")


def scenes_around(part):
    """A scene for each thing that the object may be."""
    context = json.loads(Path("context.scene.json").read_text())
    if "size" in part:
        yield part
    for keys in (part, {"draws": [part]}, {"meshes": {"it": part}, "draws": [{"mesh": "it"}]},
                 {"meshes": part, "draws": [{"mesh": name} for name in part]}):
        yield {**context, **keys, "textures": {**context["textures"], **keys.get("textures", {})}}


def draw(scene):
    for entry in objects_in(scene):
        file = Path(str(entry.get("file")))
        if file.suffix == ".png" and not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy("sheet.png", file)
    Path("block.scene.json").write_text(json.dumps(scene))
    shell("rastrum render block.scene.json -o block.png")


def run_json(text, mark):
    scenes = list(scenes_around(json.loads(text)))
    valid = [scene for scene in scenes if not fault_in(scene)]
    if not valid:
        raise Fault("it is no scene, draw or mesh:\n" + "\n".join(map(fault_in, scenes)))
    draw(valid[0])


def run_glsl(text, mark):
    named = re.match(r"// (\S+\.\w+)\n", text)
    file = Path(named[1] if named else "block.frag")
    file.write_text(text)
    material = {"shader" if "#type" in text else "fragment": str(file)}
    vertex = CHECKOUT / "golden/shaders" / file.with_suffix(".vert")
    if vertex.exists():
        material["vertex"] = str(vertex)
    draw({"size": [8, 8], "materials": {"it": material}, "draws": [{"material": "it"}]})


RUNNERS = {"sh": run_sh, "console": run_console, "c": run_c, "json": run_json, "glsl": run_glsl}


def run_block(place, language, text, mark=None):
    try:
        if language not in RUNNERS:
            raise Fault(f"the fence needs a language: {', '.join([*RUNNERS, *sorted(NOT_RUN)])}")
        RUNNERS[language](text, mark)
    except (Fault, json.JSONDecodeError) as fault:
        yield f"{place}: {fault}"


def blocks_of(page):
    text = (CHECKOUT / page).read_text()
    for block in BLOCK.finditer(text):
        if block["language"] not in NOT_RUN:
            line = text.count("\n", 0, block.start("text"))
            yield f"{page}:{line}", block["language"], textwrap.dedent(block["text"]), block["mark"]


def help_examples():
    listing = shell("rastrum --help")
    for command in ["", *re.findall(r"^  (\w+)  ", listing, re.M)]:
        example = re.search(rf"\nExamples?:\n(  rastrum {command}.*)", shell(f"rastrum {command} --help"), re.S)
        yield f"rastrum {command} --help", "sh", example[1] if example else "echo no example; false"


def in_folder(folder, check):
    os.chdir(folder)
    yield from check


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_lead_somewhere(page):
    prose = BLOCK.sub("", (CHECKOUT / page).read_text())
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = (CHECKOUT / page).parent / (file or page.name)
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"{page}: the link to {file}#{anchor} is broken"


def make_project(folder):
    shutil.copytree(HERE / "project", folder)
    os.chdir(folder)
    shell("./set_up.sh")
    for name, page in ("example.c", "README.md"), ("draw.c", "docs/api.md"):
        Path(name).write_text(next(block[2] for block in blocks_of(page) if block[1] == "c"))


def main(scratch):
    pages = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]
    checks = [links_lead_somewhere(page) for page in pages]
    make_project(scratch / "project")
    for number, blocks in enumerate([help_examples(), *map(blocks_of, pages)]):
        folder = shutil.copytree(scratch / "project", scratch / str(number), symlinks=True)
        checks += [in_folder(folder, run_block(*block)) for block in blocks]
    run_checks("docs", checks)


with tempfile.TemporaryDirectory() as temporary:
    main(Path(temporary))

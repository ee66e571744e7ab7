"""Fails if the modules of a crate import each other in a cycle.

A module counts together with its submodules, so a folder may use its own `mod.rs`. A name that is
only re-exported counts for the module that defines it. Tests are left out.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import graphlib

Module = tuple[str, ...]

USE = re.compile(r"(pub(?:\([^)]*\))? )?\buse ([^;]+);")
PATH = re.compile(r"\b[a-z_0-9]+(?:::\w+)+")


def code_of(file: Path) -> str:
    text = re.split(r"#\[cfg\(test\)\]\nmod \w+ \{", file.read_text())[0]
    return re.sub(r'(?m)^\s*//.*|"(?:[^"\\\n]|\\.)*"', "", text)


def paths_in(tree: str) -> Iterator[tuple[Module, str]]:
    """Each path of a `use`, with the name that it gets: `a::{b, c as d}` has two."""
    prefixes: list[Module] = [()]
    path: Module = ()
    for token in re.findall(r"\w+ as \w+|\w+|[{},]", tree + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token in ",}":
            if path:
                last, _, alias = path[-1].partition(" as ")
                whole = prefixes[-1] + path[:-1] + (() if last == "self" else (last,))
                yield whole, alias or whole[-1]
            if token == "}":
                prefixes.pop()
        path = () if token in "{}," else (*path, token)


class Crate:
    def __init__(self, folder: Path) -> None:
        self.files: dict[Module, Path] = {}
        for file in sorted(folder.rglob("*.rs")):
            parts = file.relative_to(folder).with_suffix("").parts
            if "tests" not in parts and parts != ("main",):
                self.files[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = file
        self.names = {
            module: {
                name: path for use in USE.finditer(code_of(file)) for path, name in paths_in(use[2])
            }
            for module, file in self.files.items()
        }

    def defining_module(self, start: Module, path: Module) -> Module | None:
        """`None` for a path into another crate."""
        module = start
        for at, part in enumerate(path):
            imported = self.names[module].get(part)
            if part in ("crate", "self", "super"):
                module = {"crate": (), "self": module, "super": module[:-1]}[part]
            elif (*module, part) in self.files:
                module = (*module, part)
            elif imported and imported[0] != part:
                return self.defining_module(module, imported + path[at + 1 :])
            else:
                return module if at > 0 else None
        return module

    def imports_of(self, module: Module) -> set[Module]:
        code = code_of(self.files[module])
        paths = [path for use in USE.finditer(code) if not use[1] for path, _ in paths_in(use[2])]
        rest = USE.sub("", code)
        paths += [tuple(path.split("::")) for path in PATH.findall(rest)]
        words = set(re.findall(r"(?<![.\w])(?<!mod )\w+", rest))
        paths += [path for name, path in self.names[module].items() if name in words]
        found = (self.defining_module(module, path) for path in paths)
        return {it for it in found if it is not None}


def cycles(crate: Crate) -> Iterator[list[Path]]:
    graph: dict[Path, set[Path]] = {}
    for module in crate.files:
        for other in crate.imports_of(module):
            fork = next((at for at, (a, b) in enumerate(zip(module, other), 1) if a != b), None)
            if fork:
                graph.setdefault(crate.files[module[:fork]], set()).add(crate.files[other[:fork]])
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            yield cycle
            graph[cycle[0]].discard(cycle[1])


folders = [Path("src"), Path("reference/src"), *sorted(Path("crates").glob("*/src"))]
found = [" -> ".join(map(str, cycle)) for it in folders for cycle in cycles(Crate(it))]
if found:
    sys.exit("These modules import each other in a cycle:\n" + "\n".join(found))

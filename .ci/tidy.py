#!/usr/bin/env python3
"""Runs clang-tidy on the sources of configured build folders, and on headers through them.

Parsing headers takes most of the time, so sources with the same flags are linted together, as one
file that includes them all. misc-unused-using-decls alone sees only a source that is on its own.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.M | re.S)
DECLARED_NAME = re.compile(r"^(?!template|static_assert)[\w\[].*?(\w+)(?:[({;\[]| [={:])", re.M)
DEFINES_MAIN = re.compile(r"^int main\(|_WITH_MAIN$", re.M)
INCLUDED_SOURCE = re.compile(r'^#include "(.*)"$', re.M)  # In a file of CMake's unity build.

Flags = tuple[str, ...]


@dataclass
class Batch:
    flags: Flags
    sources: list[Path]


def clang_flags(command: str) -> Flags:
    """Keeps what decides the meaning of a source, since clang rejects most of nvcc's flags."""
    compiler, *words = shlex.split(command.replace("-isystem=", "-isystem "))
    flags = ["-std=c++20"]
    for previous, word in zip([""] + words, words):
        if previous == "-isystem":
            flags.append("-isystem" + word)
        elif word.startswith("-I") and not Path(word[2:]).resolve().is_relative_to(ROOT):
            flags.append("-isystem" + word[2:])
        elif word.startswith(("-I", "-D", "-m")) and word != "-DNDEBUG":
            flags.append(word)
    if "cu" not in words:
        # Debian's libomp packages exclude each other, so take omp.h from the build's compiler.
        headers = subprocess.check_output([compiler, "-print-file-name=include"], text=True)
        return (*flags, "-fopenmp", "-idirafter" + headers.strip())
    toolkit = Path(compiler).resolve().parent.parent
    return (*flags, "-xcuda", f"--cuda-path={toolkit}", "--cuda-host-only",
            "--cuda-gpu-arch=sm_90", "-Wno-unknown-cuda-version",
            f"-isystem{toolkit}/include/cccl")


def compiled_sources(folders: list[Path]) -> dict[Path, Flags]:
    """The flags of each source, from the first folder that builds it."""
    sources: dict[Path, Flags] = {}
    for folder in folders:
        for entry in json.loads((folder / "compile_commands.json").read_text()):
            source = Path(entry["file"]).resolve()
            parts = INCLUDED_SOURCE.findall(source.read_text()) if source.suffix == ".cxx" else []
            for part in [Path(part).resolve() for part in parts] or [source]:
                if part not in sources:
                    sources[part] = clang_flags(entry["command"])
    return sources


def project_sources(build: Path, compiled: dict[Path, Flags]) -> list[Path]:
    """The loops are linted through the files that the build makes to instantiate them."""
    loops = [path for path in compiled if path.parent == (build / "src/loops").resolve()]
    return sorted(loops + [path.resolve() for name in ("src", "samples", "tests", "docs")
                           for path in (ROOT / name).rglob("*") if path.suffix in (".cpp", ".cu")])


def private_names(source: Path) -> set[str]:
    """Names that another source might define too. A wrong guess costs only time."""
    text = source.read_text()
    names = set(DECLARED_NAME.findall("".join(UNNAMED_NAMESPACE.findall(text))))
    return names | {"main"} if DEFINES_MAIN.search(text) else names


def make_batches(flags: Flags, sources: list[Path]) -> list[Batch]:
    groups: list[tuple[Batch, set[str]]] = []
    for source in sources:
        names = private_names(source)
        for batch, taken in groups:
            if names.isdisjoint(taken):
                batch.sources.append(source)
                taken |= names
                break
        else:
            groups.append((Batch(flags, [source]), names))
    return [batch for batch, _ in groups]


def run_tidy(batch: Batch) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{source}"  // NOLINT\n' for source in batch.sources)
        joined.flush()
        main_file = joined.name if len(batch.sources) > 1 else str(batch.sources[0])
        return subprocess.run(
            ["clang-tidy-22", "--quiet", f"--config-file={ROOT}/.clang-tidy", main_file, "--",
             *batch.flags], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def lint(batch: Batch) -> bool:
    start = time.monotonic()
    result = run_tidy(batch)
    count = len(batch.sources)
    title = f"{time.monotonic() - start:5.1f} s  {os.path.relpath(batch.sources[0], ROOT)}"
    if count > 1:
        title += f" and {count - 1} more"
        if clash := re.search(r"^.*\[clang-diagnostic-error\]$", result.stdout, re.M):
            print(f"{title}: split, as they do not compile together\n  {clash[0]}", flush=True)
            halves = batch.sources[:count // 2], batch.sources[count // 2:]
            return all([lint(Batch(batch.flags, half)) for half in halves])
    print(title + ("\n" + result.stdout if result.returncode else ""), flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each has compile_commands.json")
    parser.add_argument("--only", default="", help="a regular expression for the sources' paths")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()

    compiled = compiled_sources(arguments.folders)
    has_cuda = any(source.suffix == ".cu" for source in compiled)
    by_flags: dict[Flags, list[Path]] = defaultdict(list)
    for source in project_sources(arguments.folders[0], compiled):
        if not re.search(arguments.only, os.path.relpath(source, ROOT)):
            continue
        if source in compiled:
            by_flags[compiled[source]].append(source)
        elif has_cuda:  # Tests compile these themselves, as a user's program.
            by_flags["-std=c++20", f"-I{ROOT}/include"].append(source)
        else:
            print(f"skipped: {os.path.relpath(source, ROOT)}, which needs a build with CUDA")

    batches = [batch for item in by_flags.items() for batch in make_batches(*item)]
    batches.sort(key=lambda batch: ("-xcuda" in batch.flags, len(batch.sources)), reverse=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        return 0 if all(list(pool.map(lint, batches))) else 1


if __name__ == "__main__":
    sys.exit(main())

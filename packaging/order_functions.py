"""Rewrites crates/sourcebook/order.ld from a trace of the product. Needs x86-64 Linux and valgrind.

The functions of a start and of common calls are a small part of the binary but lie all over it, and the kernel maps
64 KiB around each. The script puts them side by side. One that is out of date only gains less.
"""

import json
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parent.parent
SCRIPT = ROOT / "crates/sourcebook/order.ld"
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "trace", "version": "1"}}
CALLS = {
    "pubchem_search_compound_by_identifier": {"identifier": "aspirin"},
    "pubmed_search": {"query": "aspirin"},
    "fetch_content": {"url": "https://docs.example/on/tides/1"},
    "coingecko_search": {"query": "bond"},
}
# In lld's map: an object file's name after its hash, a section, and the function in that.
PLACED = re.compile(r"[/(](?:(\w+)-[0-9a-f]{16}\.[\w.-]+|[0-9a-f]{16}-(\w+))\.o\)?:\((\.text\.(?:unlikely\.)?(\S+))\)")


def build(package: str, program: str, *flags: str) -> str:
    cargo = ["cargo", "rustc", "--release", "--locked", "--message-format=json-render-diagnostics"]
    lines = subprocess.check_output([*cargo, "-p", package, "--bin", program, "--", *flags], cwd=ROOT).splitlines()
    return next(str(path) for line in reversed(lines) if (path := json.loads(line).get("executable")))


@contextmanager
def running(command: list[str], settings: dict[str, str]) -> Iterator[tuple[int, IO[str], IO[str]]]:
    environment = {"PATH": os.environ["PATH"], **settings}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, text=True) as child:
        assert child.stdin and child.stdout
        yield child.pid, child.stdin, child.stdout


def trace(binary: str, testbed: str, scratch: Path) -> list[set[str]]:
    """The functions that run at start-up, in first calls, and when those calls are repeated."""
    valgrind = ["valgrind", "--quiet", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={scratch}/trace"]
    with running([testbed, "serve"], {}) as (_, _, address):
        settings = {"SOURCEBOOK_HOME": str(scratch), "SOURCEBOOK_UPSTREAM_BASE": address.readline().strip()}
        with running([*valgrind, binary], settings) as (pid, requests, answers):

            def ask(method: str, params: dict[str, Any]) -> None:
                message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
                print(json.dumps(message), file=requests, flush=True)
                answer = json.loads(answers.readline())
                if "result" not in answer or answer["result"].get("isError"):
                    raise SystemExit(f"{method} failed: {answer}")

            def end_stage() -> None:
                subprocess.run(["callgrind_control", "--dump", str(pid)], check=True, capture_output=True)

            ask("initialize", HELLO)
            print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=requests)
            ask("tools/list", {})
            end_stage()
            for _ in range(2):
                for name, arguments in CALLS.items():
                    ask("tools/call", {"name": name, "arguments": arguments})
                end_stage()
    dumps = [(scratch / f"trace.{stage}").read_text() for stage in (1, 2, 3)]
    return [set(re.findall(r"^c?fn=\(\d+\) ([^'\n]+)", dump, re.MULTILINE)) for dump in dumps]


def patterns(link_map: str, functions: set[str]) -> set[tuple[str, str]]:
    """Files and sections without their hashes, which change with every version. So they match some more functions."""
    hashes = r"(?<=17h)[0-9a-f]{16}E.*|(?<=Cs)[0-9a-zA-Z]+(?=_)|\.llvm\..*"
    return {
        (f"*{crate}-*.{crate}.*" if crate else f"*-{c_file}.o*", re.sub(hashes, "*", section))
        for crate, c_file, section, function in PLACED.findall(link_map)
        if function in functions
    }


def rules(group: set[tuple[str, str]]) -> str:
    by_file: defaultdict[str, list[str]] = defaultdict(list)
    for file, section in sorted(group):
        by_file[file].append(section)
    return "".join(f"{file}(\n" + "\n".join(sections) + "\n)\n" for file, sections in by_file.items())


def script(link_map: str, stages: list[set[str]]) -> str:
    start, first, repeat = (patterns(link_map, functions) for functions in stages)
    groups = "".join(map(rules, [start - repeat, start & repeat, repeat - start, first - start - repeat]))
    # Constants have no stable names, so they move by crate.
    busy = sorted(file for file, count in Counter(file for file, _ in start).items() if count >= 5)
    constants = "".join(f"{file}(.rodata .rodata.*)\n" for file in busy)
    parts = {".rodata": constants, ".text": groups}
    sections = (f"SECTIONS {{ {name}.common : {{\n{body}}} }} INSERT BEFORE {name};\n" for name, body in parts.items())
    return "/* Generated by packaging/order_functions.py. */\n" + "".join(sections)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        binary = build("sourcebook", "sourcebook", "-Cstrip=none", f"-Clink-arg=-Wl,--no-demangle,-Map={scratch}/map")
        stages = trace(binary, build("sourcebook-testbed", "testbed"), scratch)
        SCRIPT.write_text(script((scratch / "map").read_text(), stages))


if __name__ == "__main__":
    main()

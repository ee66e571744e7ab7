"""Writes the missing fixtures of the three commands.txt files: `write.py TWINFALL [FOLDER]`.

FOLDER has the fixtures of the commit that TWINFALL was built from. It is this one by default.
"""

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(sys.argv[2]).resolve() if len(sys.argv) > 2 else Path(__file__).resolve().parent
TWINFALL = os.path.abspath(sys.argv[1])

# The signal that stops an unfinished campaign, and the state of its run that it waits for.
STOPS = {
    "unfinished-killed": (signal.SIGKILL, lambda run: run["tally"]["next"] > 0),
    "unfinished-interrupted": (signal.SIGINT, lambda run: run["tally"]["next"] > 0),
    "unfinished-unshrunk": (signal.SIGKILL, lambda run: run["tally"]["hits"]),
    # The error "Interrupted" is stored only if the signal meets the case, which may take retries.
    "unfinished-in-fixed-case": (signal.SIGINT, lambda run: True),
    "unfinished-keep-going": (signal.SIGKILL, lambda run: run["tally"]["hits"]),
    # These are 1e27413's. Exploring is limited by the clock, so they are not paused for long.
    "unfinished-format": (signal.SIGKILL, lambda run: run["tally"]["next"] > 0, 0),
    "unfinished-format-failure": (signal.SIGKILL, lambda run: run["tally"]["hits"], 0),
    "unfinished-doubted-reference": (signal.SIGKILL, lambda run: run.get("suspects"), 0),
    "unfinished-samples": (signal.SIGINT, lambda run: run.get("suspects"), 0),
    "unfinished-generator": (signal.SIGKILL, lambda run: run.get("explored", {}).get("next"), 0),
    "unfinished-explored-hit": (signal.SIGKILL, lambda run: run["tally"]["hits"], 0),
}


def commands(kind):
    for line in (HERE / kind / "commands.txt").read_text().splitlines()[1:]:
        name, *arguments = shlex.split(line)
        yield name, arguments


@contextlib.contextmanager
def copy():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for part in ["programs", "corpora", "campaigns", "crashes"]:
            shutil.copytree(HERE / part, folder / part)
        yield folder


def start(arguments, folder):
    print(*arguments)
    environment = {**os.environ, "TMPDIR": str(folder)}
    return subprocess.Popen(
        ["twinfall", *arguments],
        executable=TWINFALL,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
    )


def stop(process, checkpoint, number, is_ready, pause=0.1):
    """Lets it run in short slices, since a quick campaign would end before its first checkpoint."""
    while not (checkpoint.exists() and is_ready(json.loads(checkpoint.read_text())["runs"][0])):
        assert process.poll() is None, "it ended before it could be stopped"
        process.send_signal(signal.SIGCONT)
        time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        time.sleep(pause)
    process.send_signal(number)
    process.send_signal(signal.SIGCONT)


def write_folder(path, arguments):
    if not (HERE / path).exists():
        with copy() as folder:
            process = start(arguments, folder)
            if Path(path).name in STOPS:
                stop(process, folder / path / "campaign.json", *STOPS[Path(path).name])
            process.communicate()
            shutil.copytree(folder / path, HERE / path)


def write_report(name, arguments):
    path = HERE / "reports" / f"{name}.json"
    if not path.exists():
        with copy() as folder:
            process = start([*arguments, "--json"], folder)
            report = process.communicate()[0].strip().replace(str(folder), "FOLDER")
            path.parent.mkdir(exist_ok=True)
            path.write_text(f'{{"status":{process.returncode},"report":{report}}}\n')


for name, arguments in commands("corpora"):
    write_folder(f"corpora/{name}", [*arguments, "--corpus", f"corpora/{name}"])
for name, arguments in commands("campaigns"):
    out = f"campaigns/{name}"
    write_folder(out, [*arguments, "--out", out, "--jobs", "1"])
    write_report(f"resumed/{name}", [*arguments, "--out", out])
    write_report(f"merged/{name}", ["merge", out])
for name, arguments in commands("reports"):
    write_report(name, arguments)

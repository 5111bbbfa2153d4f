"""python -m bench.blame HISTORY.tar.xz GIT_DIRECTORY

Measures `blame` on the labelled lines of one history, in a checkout of its repository.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path

from bench.context import Context
from bench.daemon import Daemon, serving
from bench.histories.logs import files_in, unpack
from bench.sandbox import sandbox
from bench.tables import table


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.blame", description=__doc__)
    parser.add_argument("history", type=Path, help="NAME.tar.xz, with NAME.json beside it")
    parser.add_argument("repository", type=Path, help="a git directory with `code_commit`")
    options = parser.parse_args()
    labelled = options.history.with_name(options.history.name.replace(".tar.xz", ".json"))
    labels = json.loads(labelled.read_bytes())
    with sandbox() as folder:
        checkout = folder / "checkout"
        _check_out(options.repository.resolve(), labels["code_commit"], checkout, labels["lines"])
        logs = unpack(options.history, folder / "logs", checkout)
        with serving(Context(folder=folder, run_folder=folder, store={}, quick=False)) as daemon:
            for log in files_in(logs):
                while not daemon.post("/v1/ingest", path=str(log))["finished"]:
                    pass
            daemon.post("/v1/phases/update")
            daemon.wait_for_backlog("embed")
            rows = [["With git", *_measured(daemon, checkout, labels["lines"])]]
            (checkout / ".git" / "HEAD").unlink()
            rows.append(["Text alone", *_measured(daemon, checkout, labels["lines"])])
    print(table(["", "Right", "Wrong", "Unexplained", "Median ms", "Slowest ms"], rows))


def _check_out(repository: Path, commit: str, into: Path, lines: list[dict[str, str]]) -> None:
    subprocess.run(["git", "clone", "-q", "--no-checkout", repository, into], check=True)
    for command in (
        ["remote", "remove", "origin"],
        ["update-ref", "--no-deref", "HEAD", commit],
        ["checkout", "-q", commit, "--", *{line["path"] for line in lines}],
    ):
        subprocess.run(["git", *command], cwd=into, check=True)


def _measured(daemon: Daemon, checkout: Path, lines: list[dict[str, str]]) -> list[str]:
    verdicts: Counter[str] = Counter()
    milliseconds = []
    for line in [lines[0], *lines]:  # the first call loads the route
        start = time.perf_counter()
        found = daemon.post(
            "/v1/blame", project=str(checkout), path=line["path"], line=line["line"]
        )
        milliseconds.append((time.perf_counter() - start) * 1_000)
        if len(milliseconds) == 1:
            continue
        if not found["origins"]:
            verdicts["unexplained"] += 1
        elif found["origins"][0]["conversation"] in line["conversations"]:
            verdicts["right"] += 1
        else:
            verdicts["wrong"] += 1
    counts = [f"{verdicts[name]} of {len(lines)}" for name in ("right", "wrong", "unexplained")]
    return [*counts, f"{statistics.median(milliseconds[1:]):.0f}", f"{max(milliseconds[1:]):.0f}"]


if __name__ == "__main__":
    main()

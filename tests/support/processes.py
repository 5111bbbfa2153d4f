"""Real `grove` processes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import httpx2

from grove.client import Client

GROVE = [sys.executable, "-m", "grove"]
TOKEN = "test-token"


def variables(**settings):
    """Settings as environment variables: model={"name": "x"} is GROVE_MODEL__NAME=x."""
    flat = {}
    for name, value in settings.items():
        items = value.items() if isinstance(value, dict) else [(None, value)]
        for inner, item in items:
            flat["__".join(filter(None, [f"GROVE_{name}", inner])).upper()] = str(item)
    return flat


class Daemon:
    def __init__(self, process, log):
        self.process = process
        self.log = log

    def wait_until_ready(self):
        line = self.process.stdout.readline()
        assert line, f"the daemon did not start: {self.log.read_text()}"
        self.url = json.loads(line)["url"]
        self.client = Client(self.url, TOKEN)
        headers = {"Authorization": f"Bearer {TOKEN}"}
        self.http = httpx2.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
        return self

    def events(self):
        """Its log, which is JSON when it goes to a file."""
        return [json.loads(line) for line in self.log.read_text().split("\n")[:-1]]

    def kill(self):
        self.process.kill()
        self.process.wait()


class Processes:
    def __init__(self, folder, command=GROVE):
        self.folder = Path(folder)
        self._command = command
        self._started = []

    def with_program(self, source):
        """Runs this Python in place of `grove`."""
        return Processes(self.folder, [sys.executable, "-c", source])

    def start(self, *arguments, settings=None, **options):
        options.setdefault("cwd", self.folder)
        environment = os.environ | variables(**(settings or {})) | options.pop("env", {})
        process = subprocess.Popen(
            [*self._command, *map(str, arguments)], env=environment, **options
        )
        self._started.append(process)
        return process

    def run(self, *arguments, input="", cwd=None, **settings):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.start(
            *arguments, settings=settings, cwd=cwd or self.folder, text=True, **pipes
        )
        out, err = process.communicate(input, timeout=180)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def json(self, *arguments, **more):
        done = self.run(*arguments, "--json", **more)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def serve(self, *arguments, port=0, **settings):
        log = self.folder / f"daemon-{len(self._started)}.log"
        with log.open("w") as stderr:
            process = self.start(
                *("serve", "--json", "--port", port, *arguments),
                settings={"token": TOKEN, **settings},
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        return Daemon(process, log).wait_until_ready()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._started:
            process.kill()
            process.wait()

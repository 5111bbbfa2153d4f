"""The five real agent programs: how each is installed, pointed at the mock, and run."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import filelock

from tests.support.isolation import CACHE, REAL_HOME

KEY = "made-up-key"
PLATFORM = f"{sys.platform}-{'x64' if platform.machine() == 'x86_64' else 'arm64'}"


class Program:
    """`command` gives the arguments of a headless run, and `call` a scripted use of a tool."""

    package = version = path = tool_prefix = ""

    def __init__(self, name):
        self.name = name
        self.folder = CACHE / "agents" / f"{name.removesuffix('-code')}-{self.version}"
        self.executable = self.folder / "node_modules" / self.path

    def install(self):
        """Gives npm's complaint, if it has one."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(self.folder / "lock"):
            if (self.folder / "installed").exists():
                return None
            command = ["npm", "install", "--ignore-scripts", "--no-audit", "--prefix", self.folder]
            # The user's .npmrc may name the registry.
            command += [f"--userconfig={REAL_HOME}/.npmrc", f"{self.package}@{self.version}"]
            done = subprocess.run(command, capture_output=True, text=True, timeout=900)
            if done.returncode:
                return done.stderr[-300:] or "npm failed"
            (self.folder / "installed").touch()
        return None

    def call(self, tool, **arguments):
        return {"name": self.tool_prefix + tool, "input": arguments}


def write(name, text):
    path = Path.home() / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text, indent=2))


class ClaudeCode(Program):
    package, version = "@anthropic-ai/claude-code", "2.1.358"
    path, tool_prefix = f"@anthropic-ai/claude-code-{PLATFORM}/claude", "mcp__grove__"

    def configure(self, url):
        write(".claude/settings.json", {"permissions": {"allow": ["Bash", "Agent"]}})
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": os.environ["TMPDIR"],
        }

    def command(self, prompt, resume):
        return ["-p", prompt, *["--continue"] * resume]

    def shell(self, command):
        return {"name": "Bash", "input": {"command": command}}

    def create(self, path):
        return {"name": "Write", "input": {"file_path": str(path), "content": "x = 1\n"}}

    def compact(self, run, mock):
        run("/compact", "<summary>We spoke of kilns.</summary>", resume=True)


class Codex(Program):
    package, version, path = "@openai/codex", "0.177.3", ".bin/codex"
    tool_prefix = "mcp__grove__"

    def configure(self, url):
        provider = f'name = "mock"\nbase_url = "{url}/v1"\nenv_key = "MOCK_KEY"\n'
        write(".codex/config.toml", f'model_provider = "mock"\n[model_providers.mock]\n{provider}')
        return {"MOCK_KEY": KEY}

    def command(self, prompt, resume):
        return ["exec", *["resume", "--last"] * resume, prompt]

    def call(self, tool, **arguments):
        return script(f"{self.tool_prefix}{tool}({json.dumps(arguments)})")

    def shell(self, command):
        return script(f"exec_command({json.dumps({'cmd': command})})")

    def create(self, path):
        patch = f"*** Begin Patch\n*** Add File: {path.name}\n+x = 1\n*** End Patch"
        return script(f"apply_patch({json.dumps(patch)})")

    def compact(self, run, mock):
        mock.tokens = 1_000_000
        run("Go on.", "Gone on.", resume=True)
        mock.tokens = 10
        run("And on.", "We spoke of kilns.", "On again.", resume=True)


def script(*calls):
    return {"name": "exec", "input": "\n".join(f"text(await tools.{call})" for call in calls)}


class Gemini(Program):
    package, version, path = "@google/gemini-cli", "0.72.0", ".bin/gemini"
    tool_prefix = "mcp_grove_"

    def configure(self, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write(".gemini/settings.json", settings)
        return {
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def command(self, prompt, resume):
        return ["-m", "gemini-2.5-flash", "-p", prompt, *["-r", "latest"] * resume]

    def compact(self, run, mock):
        mock.tokens = 900_000
        run("Go on.", self.call("schema"), "Gone on.", resume=True)
        mock.tokens = 10


class OpenCode(Program):
    package, version = "opencode-ai", "1.19.5"
    path, tool_prefix = f"opencode-{PLATFORM}/bin/opencode", "grove_"

    def configure(self, url):
        options = {"baseURL": f"{url}/v1", "apiKey": KEY}
        models = {"claude-sonnet-4-5": {"limit": {"context": 200_000, "output": 8_000}}}
        settings = {
            "$schema": "unused",  # else OpenCode adds one
            "model": "anthropic/claude-sonnet-4-5",
            "provider": {"anthropic": {"options": options, "models": models}},
        }
        write(".config/opencode/opencode.json", settings)
        switches = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")
        offline = {"npm_config_offline": "true", "npm_config_fetch_retries": "0"}
        return {f"OPENCODE_DISABLE_{name}": "1" for name in switches} | offline

    def command(self, prompt, resume):
        return ["run", *["-c"] * resume, *prompt.split()]

    def compact(self, run, mock):
        mock.tokens_once = 199_000
        run("Go on.", "Gone on.", "On again.", resume=True)


class Pi(Program):
    package, version, path = "@mariozechner/pi-coding-agent", "0.73.1", ".bin/pi"
    tool_prefix = "grove_"

    def configure(self, url):
        mock = {"baseUrl": url, "api": "anthropic-messages", "apiKey": KEY}
        write(".pi/agent/models.json", {"providers": {"mock": mock | {"models": [{"id": "mock"}]}}})
        write(".pi/agent/settings.json", {"compaction": {"keepRecentTokens": 1}})
        return {"PI_OFFLINE": "1"}

    def command(self, prompt, resume):
        return ["--provider", "mock", "--model", "mock", *["-c"] * resume, "-p", prompt]

    def compact(self, run, mock):
        mock.tokens_once = 127_000
        run("Go on.", "Gone on.", resume=True)


PROGRAMS = {
    "claude-code": ClaudeCode("claude-code"),
    "codex": Codex("codex"),
    "gemini": Gemini("gemini"),
    "opencode": OpenCode("opencode"),
    "pi": Pi("pi"),
}

if __name__ == "__main__":
    sys.exit(next(filter(None, (program.install() for program in PROGRAMS.values())), None))

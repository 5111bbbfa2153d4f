import json
import shutil
import subprocess
from pathlib import Path

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from grove.server.mcp.opening import PROTOCOL_VERSIONS
from tests.support.agents import Stdio, inside
from tests.support.grove import put
from tests.support.isolation import CACHE, REAL_HOME
from tests.support.processes import GROVE, TOKEN, Processes

SDK_VERSION = "1.32.3"


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp")
    with Processes(folder) as processes:
        yield processes.serve(home=folder / "home")


@pytest.fixture(scope="module")
def typescript_sdk():
    folder = CACHE / f"mcp-sdk-{SDK_VERSION}"
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("The TypeScript MCP client needs Node.js and npm.")
    if not (folder / "package-lock.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        install = ["npm", "install", "--ignore-scripts", "--no-audit", "--prefix", folder]
        # The user's .npmrc may name the registry.
        install += [f"--userconfig={REAL_HOME}/.npmrc", f"@modelcontextprotocol/sdk@{SDK_VERSION}"]
        done = subprocess.run(install, capture_output=True, text=True, timeout=300)
        if done.returncode:
            pytest.skip(f"npm could not install the TypeScript MCP SDK: {done.stderr[-200:]}")
    return folder


def post(daemon, method, params, token=TOKEN, path="/mcp", **headers):
    headers |= {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return daemon.http.post(path, json=request, headers=headers)


def call(daemon, name, token=TOKEN, path="/mcp", **arguments):
    answer = post(daemon, "tools/call", {"name": name, "arguments": arguments}, token, path)
    result = answer.json()["result"]
    return inside(result["content"][0]["text"]), result["isError"]


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_typescript_sdk_lists_the_tools_writes_and_recalls(
    typescript_sdk, daemon, transport, tmp_path
):
    target = [*GROVE, "mcp"] if transport == "stdio" else [f"{daemon.url}/mcp", TOKEN]
    script = Path(__file__).with_name("other_client.mjs")
    command = ["node", script, typescript_sdk, "quillfish", *target]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert {"recall", "ask", "remember", "get"} < set(seen["tools"])
    assert "Check live state" in seen["instructions"]
    assert "- written: put atlas/task:quillfish (rev 1" in seen["receipt"]
    assert "- [atlas/task:quillfish] quillfish (rev 1" in seen["recalled"]


def test_the_python_sdk_is_served_in_its_own_protocol_version(daemon):
    async def session():
        headers = {"Authorization": f"Bearer {TOKEN}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{daemon.url}/mcp", http_client=http)) as client,
        ):
            return await client.call_tool("schema", {})

    assert "- blocker: " in anyio.run(session).content[0].text


def test_mcp_needs_a_token_but_no_session_no_redirect_and_no_particular_host(daemon):
    answer = post(daemon, "tools/list", {}, Host="grove.example.test")

    assert answer.status_code == 200 and "mcp-session-id" not in answer.headers
    assert post(daemon, "tools/list", {}, token="wrong").status_code == 401


def test_a_token_keeps_its_access_and_its_projects_over_mcp(daemon):
    for project in ("cedar", "dune"):
        call(daemon, "remember", project=project, changes=[put("task:t", title="Marlin")])
    reader, writer = (
        daemon.http.post(
            "/v1/tokens", json={"name": access, "access": access, "projects": ["cedar"]}
        ).json()["token"]
        for access in ("read", "write")
    )
    offered = post(daemon, "tools/list", {}, reader).json()["result"]["tools"]
    change = {"changes": [put("task:u", title="U")]}

    assert all(tool["annotations"]["readOnlyHint"] for tool in offered)
    assert call(daemon, "remember", reader, project="cedar", **change)[1]
    assert call(daemon, "remember", writer, project="dune", **change)[1]
    assert call(daemon, "get", reader, id="dune/task:t")[1]
    everything, _ = call(daemon, "recall", reader, query="marlin", project="*")
    assert "cedar/task:t" in everything and "dune" not in everything
    assert "cedar/task:u" in call(daemon, "remember", path="/mcp?project=cedar", **change)[0]


def test_grove_mcp_goes_through_the_daemon_at_grove_url(daemon, processes, tmp_path):
    settings = {"url": daemon.url, "token": TOKEN}
    server = Stdio(processes, settings=settings)
    server.call("remember", project="elm", changes=[put("task:remote", title="Remote")])
    server.finish()

    assert daemon.client.get("elm/task:remote").title == "Remote"
    assert not (tmp_path / "home/grove.db").exists()


def test_two_servers_with_no_daemon_write_twenty_tasks_each(processes, store, open_grove, atlas):
    servers = [Stdio(processes, cwd=atlas, settings={"store": store}) for _ in range(2)]
    for server in servers:
        server.read()
    for number in range(20):
        for name, server in zip("ab", servers, strict=True):
            server.call("remember", changes=[put(f"task:{name}{number}", title=f"{name}{number}")])
    replies = [server.read() for server in servers for _ in range(20)]

    assert [reply["result"]["isError"] for reply in replies] == [False] * 40
    assert [server.finish() for server in servers] == [[], []]
    tasks = list(open_grove().client.records(project="atlas", type="task"))
    assert len(tasks) == len({task.recorded_at for task in tasks}) == 40


def test_requests_sent_just_before_input_closes_are_answered(processes):
    server = Stdio(processes, "--read-only")
    server.process.stdin.write("not JSON\n")
    server.send("tools/list")
    out, _ = server.process.communicate(timeout=60)

    [listed] = [reply for reply in map(json.loads, out.splitlines()) if reply.get("id") == 2]
    assert server.process.returncode == 0
    assert "remember" not in [tool["name"] for tool in listed["result"]["tools"]]


def test_closing_input_ends_the_server_even_while_a_call_hangs(processes, misbehaving):
    server = Stdio(processes, settings={"url": misbehaving()})
    server.call("ask", question="Is anyone there?")  # which would wait for a quarter of an hour

    assert server.finish()[1:] == [None]


@pytest.mark.parametrize("flags", [(), ("--read-only",)])
def test_the_opening_is_answered_as_the_sdk_would_answer_it(processes, flags):
    early, late = Stdio(processes, *flags), Stdio(processes, *flags, version="1999-01-01")
    for server in (early, late):
        for method in ("tools/list", "prompts/list", "ping"):
            server.send(method)
    (greeting, *lists), (greeting_of_the_sdk, *lists_of_the_sdk) = early.finish(), late.finish()
    greeting_of_the_sdk["capabilities"].pop("experimental", None)

    assert greeting == greeting_of_the_sdk | {"protocolVersion": "2025-06-18"}
    assert lists == lists_of_the_sdk
    assert set(PROTOCOL_VERSIONS) <= set(HANDSHAKE_PROTOCOL_VERSIONS)


def test_the_tools_are_listed_without_loading_the_sdk_or_the_command_line(processes):
    server = Stdio(processes, env={"PYTHONPROFILEIMPORTTIME": "1"}, stderr=subprocess.PIPE)
    server.send("tools/list")
    out, imports = server.process.communicate(timeout=60)
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}

    assert '"remember"' in out and "pydantic" in loaded
    assert loaded.isdisjoint({"mcp", "typer", "grove.client"})


def test_the_first_line_of_the_instructions_holds_the_guidance(processes):
    [greeting] = Stdio(processes).finish()

    assert {"`recall`", "`remember`"} < set(greeting["instructions"].partition("\n")[0].split())


def test_bad_settings_are_named_in_answer_to_the_first_call(processes):
    server = Stdio(processes, settings={"port": "many"}, stderr=subprocess.PIPE)
    server.call("schema")
    out, complaint = server.process.communicate(timeout=60)

    assert server.process.returncode == 1 and "Bad setting 'port'" in out
    assert complaint.startswith("grove: Bad setting 'port'")

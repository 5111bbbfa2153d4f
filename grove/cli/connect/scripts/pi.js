import { createInterface } from "node:readline";

// Pi has no MCP client, so each request goes to a `grove mcp` of its own.
async function askServer(method, params, cwd, signal) {
  const child = startGrove(["mcp"], cwd);
  const stop = () => child.kill();
  const send = (message) => child.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  child.on("error", () => {}); // its output then ends with no answer
  signal?.addEventListener("abort", stop);
  const clientInfo = { name: "pi", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  send({ method: "notifications/initialized" });
  send({ id: 2, method, params });
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      const reply = JSON.parse(line);
      if (reply.error) throw new Error(reply.error.message);
      if (reply.id === 2) return reply.result;
    }
    throw new Error("Grove gave no answer. `grove doctor` says why.");
  } finally {
    signal?.removeEventListener("abort", stop);
    child.stdin.end();
  }
}

// Read from the log, since a headless run may exit before Pi tells of its compaction.
function hasLostItsBrief(ctx) {
  const matters = (entry) => entry.type === "compaction" || entry.customType === "grove";
  return ctx.sessionManager.getBranch().findLast(matters)?.type === "compaction";
}

export default async function (pi) {
  const conversation = (ctx) => ({ session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd });

  pi.on("before_agent_start", async ({ prompt }, ctx) => {
    const notify = (notice) => ctx.hasUI && ctx.ui.notify(notice, "info");
    if (hasLostItsBrief(ctx)) await askHook({ ...conversation(ctx), hook_event_name: "PostCompact" });
    const content = await memoryFor(conversation(ctx), prompt, notify);
    if (content) return { message: { customType: "grove", content, display: false } };
  });

  const { tools } = await askServer("tools/list", {}).catch(() => ({ tools: [] }));
  for (const { name, description, inputSchema } of tools) {
    pi.registerTool({
      name: `grove_${name}`,
      label: `Grove ${name}`,
      description,
      parameters: inputSchema,
      async execute(_id, given, signal, _onUpdate, ctx) {
        const { content, isError } = await askServer("tools/call", { name, arguments: given }, ctx.cwd, signal);
        if (isError) throw new Error(content[0].text);
        return { content, details: {} };
      },
    });
  }
}

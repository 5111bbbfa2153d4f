// Lists the tools, writes and recalls through the TypeScript MCP SDK, and prints what it saw.
// Usage: node other_client.mjs SDK_FOLDER TITLE (URL TOKEN | COMMAND...)
import { createRequire } from "node:module";

const [folder, title, target, ...rest] = process.argv.slice(2);
const sdk = (name) => createRequire(`${folder}/`)(`@modelcontextprotocol/sdk/client/${name}.js`);

const transport = target.startsWith("http")
  ? new (sdk("streamableHttp").StreamableHTTPClientTransport)(new URL(target), {
      requestInit: { headers: { Authorization: `Bearer ${rest[0]}` } },
    })
  : new (sdk("stdio").StdioClientTransport)({ command: target, args: rest, env: process.env });
const client = new (sdk("index").Client)({ name: "other-client", version: "1" });
await client.connect(transport);

const call = async (name, given) =>
  (await client.callTool({ name, arguments: { project: "atlas", ...given } })).content[0].text;
const seen = {
  instructions: client.getInstructions(),
  tools: (await client.listTools()).tools.map((tool) => tool.name),
  receipt: await call("remember", { changes: [{ op: "put", id: `task:${title}`, title }] }),
  recalled: await call("recall", { query: title }),
};
await client.close();
console.log(JSON.stringify(seen));

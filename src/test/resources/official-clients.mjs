// Drives the jar with both generations of the official TypeScript client. Arguments: java, the jar.
import { Client as ClassicClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as ClassicTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const server = { command: process.argv[2], args: ["-jar", process.argv[3]] };
const identity = { name: "official", version: "1" };

async function drive(title, client, transport) {
  await client.connect(transport);
  const { tools } = await client.listTools();
  const { prompts } = await client.listPrompts();
  const { content } = await client.callTool({ name: "run_query", arguments: { query: "select count(*) from orders" } });
  console.log(`${title(client)}: ${tools.length} tools, ${prompts.length} prompts, ${content[0].text.split("\n")[1]}`);
  await client.close();
}

await drive(() => "classic", new ClassicClient(identity), new ClassicTransport(server));
await drive((client) => `modern ${client.getNegotiatedProtocolVersion()}`,
  new Client(identity, { versionNegotiation: { mode: "auto" } }), new StdioClientTransport(server));

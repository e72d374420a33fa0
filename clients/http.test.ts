// The official TypeScript and Python clients over HTTP, with tokens from a test issuer on loopback.
import { deepEqual, rejects } from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { discoverOAuthProtectedResourceMetadata } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { startProduct } from "./http-server.ts";
import { binary, startRig } from "./rig.ts";

interface Issued {
  url: string;
  audience: string;
  good: string;
  underScoped: string;
  invalid: Record<string, string>;
}

const issuer = spawn(join(dirname(binary), "testbed"), ["issuer"], { stdio: ["pipe", "pipe", "inherit"] });
const [line] = (await once(createInterface(issuer.stdout), "line")) as [string];
const issued: Issued = JSON.parse(line);
const rig = await startRig();
const oauth = { MCP_AUTH_MODE: "oauth", OAUTH_ISSUER_URL: issued.url, OAUTH_AUDIENCE: issued.audience };
const server = await startProduct(rig, oauth);
after(() => {
  server[Symbol.dispose]();
  rig[Symbol.dispose]();
  issuer.stdin.end();
});

async function cidsOfAspirin(token: string): Promise<unknown> {
  const client = new Client({ name: "typescript", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${token}` } };
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
    await client.listTools();
    const name = "pubchem_search_compound_by_identifier";
    const result = await client.callTool({ name, arguments: { identifier: "aspirin" } });
    return (result.structuredContent as { cids: unknown }).cids;
  } finally {
    await client.close();
  }
}

test("TypeScript finds the issuer and calls a tool with its token", async () => {
  const metadata = await discoverOAuthProtectedResourceMetadata(server.url);
  deepEqual([metadata.resource, metadata.authorization_servers], [server.url, [issued.url]]);
  deepEqual(await cidsOfAspirin(issued.good), [2244]);
});

test("TypeScript is refused with a bad token", async () => {
  await rejects(cidsOfAspirin(issued.underScoped), { code: 403 });
  for (const [fault, token] of Object.entries(issued.invalid)) {
    await rejects(cidsOfAspirin(token), { code: 401 }, fault);
  }
});

test("Python calls a tool in both revisions, and is refused with a bad token", async () => {
  await promisify(execFile)("python", [join(import.meta.dirname, "http_client.py"), server.url, line]);
});

// The official TypeScript client and the Inspector start the built binary from `/`, and get answers from real replies.
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { binary, startRig } from "./rig.ts";

const LOOKUP = "pubchem_search_compound_by_identifier";

const rig = await startRig([
  ["compound/name/property/", "pubchem", "property-2244-2026"],
  ["esearch.fcgi", "entrez", "esearch-dropped-term-json"],
  ["efetch.fcgi", "entrez", "efetch-pubmed-retracted"],
]);
after(() => rig[Symbol.dispose]());

interface Search {
  count: number;
  idlist: string[];
  warnings: string[];
}

interface Fetch {
  articles: { pmid: string; retracted: boolean; resource: string }[];
}

test("the TypeScript client gets right answers", async (context) => {
  const client = new Client({ name: "typescript", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, cwd: "/", env: rig.settings }));
  context.after(() => client.close());
  // After this the client checks each result against its tool's output schema.
  ok((await client.listTools()).tools.some((tool) => tool.name === LOOKUP));
  const call = async <Result>(name: string, input: Record<string, unknown>): Promise<Result> =>
    (await client.callTool({ name, arguments: input })).structuredContent as Result;

  deepEqual((await call<{ cids: number[] }>(LOOKUP, { identifierType: "name", identifier: "aspirin" })).cids, [2244]);

  const search = await call<Search>("entrez_query", { operation: "search", term: "APC p.E1317Q", retmax: 100 });
  deepEqual([search.count, search.idlist[0]], [40362, "42555032"]);
  match(search.warnings.join(), /p\.E1317Q/);

  const [article] = (await call<Fetch>("entrez_query", { operation: "fetch", ids: "9500320" })).articles;
  deepEqual([article.pmid, article.retracted], ["9500320", true]);
  match(JSON.stringify(await client.readResource({ uri: article.resource })), /Ileal-lymphoid-nodular hyperplasia/);

  equal((await client.callTool({ name: LOOKUP, arguments: { identifer: "aspirin" } })).isError, true);
});

async function inspect(settings: Record<string, string>, ...words: string[]): Promise<string> {
  const environment = Object.entries({ ...rig.settings, ...settings }).flatMap((pair) => ["-e", pair.join("=")]);
  const options = { cwd: "/", maxBuffer: 1 << 24 };
  return (await promisify(execFile)("mcp-inspector", ["--cli", binary, ...environment, ...words], options)).stdout;
}

for (const era of ["legacy", "modern"]) {
  test(`the Inspector calls a tool in the ${era} protocol`, async () => {
    const call = ["--method", "tools/call", "--tool-name", LOOKUP, "--tool-arg", "identifier=aspirin"];
    deepEqual(JSON.parse(await inspect({}, "--protocol-era", era, ...call)).structuredContent.cids, [2244]);
  });
}

for (const mode of ["tools", "code", "connector"]) {
  test(`every schema of the ${mode} mode passes the Inspector's strict lint`, async () => {
    const listed = await inspect({ SOURCEBOOK_MODE: mode, YDC_API_KEY: "key" }, "--method", "tools/list", "--strict");
    ok(JSON.parse(listed).tools.length >= 2);
  });
}

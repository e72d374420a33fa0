// The official conformance suite: all of it on the toolkit's example, and what needs no fixtures on the product.
import { equal } from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startProduct, startServer } from "./http-server.ts";
import { startRig } from "./rig.ts";

const everywhere = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];
const withoutFixtures: Record<string, string[]> = {
  "2025-11-25": [...everywhere, "server-initialize", "ping", "server-sse-multiple-streams"],
  "2026-07-28": [
    ...everywhere,
    "server-stateless",
    "server-sse-multiple-streams",
    "caching",
    "http-header-validation",
    "sep-2164-resource-not-found",
  ],
};
/** The one check of those scenarios that needs a fixture. The example passes it. */
const needsFixture = "server-stateless:sep-2575-server-no-log-without-loglevel";

async function conform(url: string, expectedFailures: string, choice: string[]): Promise<void> {
  const words = ["server", "--url", url, "--expected-failures", expectedFailures, ...choice];
  const [error, output] = await new Promise<[Error | null, string]>((resolve) => {
    execFile("conformance", words, (error, stdout, stderr) => resolve([error, stdout + stderr]));
  });
  equal(error, null, output);
}

for (const [revision, scenarios] of Object.entries(withoutFixtures)) {
  const expectedFailures = join(import.meta.dirname, `expected-failures-${revision}.yml`);

  test(`the toolkit's example conforms to ${revision}`, async () => {
    using server = await startServer("target/debug/examples/conformance", ["0"]);
    await conform(server.url, expectedFailures, ["--requirements", revision]);
  });

  test(`the product conforms to ${revision}`, async () => {
    using rig = await startRig();
    using server = await startProduct(rig);
    const forProduct = join(rig.settings.SOURCEBOOK_HOME, "expected-failures.yml");
    writeFileSync(forProduct, `${readFileSync(expectedFailures, "utf8")}  - ${needsFixture}\n`);
    for (const scenario of scenarios) {
      await conform(server.url, forProduct, ["--spec-version", revision, "--scenario", scenario]);
    }
  });
}

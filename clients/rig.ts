// The built binary and a simulator for it, for the tests that drive it with real clients.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const built = resolve(process.env.SOURCEBOOK_BUILT ?? "target/release");
export const binary = join(built, "sourcebook");

/** Requests that hold `text` get the recording `id` of `service`. */
export type Recording = [text: string, service: string, id: string];

export interface Rig extends Disposable {
  settings: Record<string, string>;
}

export async function startRig(recordings: Recording[] = []): Promise<Rig> {
  const stubs = recordings.flatMap((recording) => ["--recording", ...recording]);
  const simulator = spawn(join(built, "testbed"), ["serve", ...stubs], { stdio: ["pipe", "pipe", "inherit"] });
  const [base] = (await once(createInterface(simulator.stdout), "line")) as [string];
  const home = mkdtempSync(join(tmpdir(), "sourcebook-"));
  return {
    settings: { SOURCEBOOK_UPSTREAM_BASE: base, SOURCEBOOK_HOME: home, MCP_LOG_LEVEL: "off" },
    [Symbol.dispose]() {
      simulator.stdin.end();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

// A server process on a free port of loopback.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { binary, type Rig } from "./rig.ts";

export interface HttpServer extends Disposable {
  url: string;
}

export function startServer(program: string, words: string[], env: Record<string, string> = {}): Promise<HttpServer> {
  const server = spawn(program, words, { env, stdio: ["ignore", "ignore", "pipe"] });
  const log: string[] = [];
  return new Promise((resolve, reject) => {
    createInterface(server.stderr).on("line", (line: string) => {
      log.push(line);
      const url = /listening on (http:\S+\/mcp)/.exec(line)?.[1];
      if (url) resolve({ url, [Symbol.dispose]: () => server.kill() });
    });
    server.on("error", reject).on("close", () => reject(new Error(`The server ended:\n${log.join("\n")}`)));
  });
}

export function startProduct(rig: Rig, settings: Record<string, string> = {}): Promise<HttpServer> {
  const env = { ...rig.settings, MCP_LOG_LEVEL: "info", MCP_HTTP_PORT: "0", ...settings };
  return startServer(binary, ["serve", "--http"], env);
}

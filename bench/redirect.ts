// Preloaded into a Node peer: sends its requests for https://HOST/PATH to the simulator, as BASE/HOST/PATH.
const base = process.env.SOURCEBOOK_UPSTREAM_BASE;
if (!base) throw new Error("SOURCEBOOK_UPSTREAM_BASE must name the simulator");

const realFetch = globalThis.fetch;
globalThis.fetch = (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
  const url = new URL(input instanceof Request ? input.url : input);
  const target = `${base}/${url.host}${url.pathname}${url.search}`;
  return realFetch(input instanceof Request ? new Request(target, input) : target, init);
};

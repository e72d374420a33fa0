// Runs before every script: sets up its globals and gives the engine its handles.
// The engine enforces every limit itself, so a script that tampers with built-ins can harm only its own run.

/**
 * @typedef {{id: number, name: string, json: string | undefined, error: Error, resolve: (value: unknown) => void,
 *   reject: (reason: unknown) => void}} Call
 */

/**
 * @param {{tools: [name: string, toolset: string][], args: string[]}} setup
 * @param {(line: string) => void} print
 */
(setup, print) => {
  const { stringify } = JSON;

  /**
   * Keeps the values that JSON would turn into `null` or `{}`, or refuse.
   * @param {string} _key
   * @param {unknown} value
   */
  function faithful(_key, value) {
    if (typeof value === "string") return value.toWellFormed();
    if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
    if (typeof value === "bigint") return String(value);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    if (value instanceof Promise) throw new TypeError("a value is still a promise: await it, or use Promise.all");
    if (value instanceof Error) return { ...value, message: value.message };
    if (value instanceof RegExp) return String(value);
    if (value instanceof Map) {
      return [...value.keys()].every((key) => typeof key === "string") ? Object.fromEntries(value) : [...value];
    }
    return Symbol.iterator in value ? [.../** @type {Iterable<unknown>} */ (value)] : value;
  }

  /** @param {unknown} value */
  function show(value) {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return stringify(value, faithful);
    } catch {
      return String(value);
    }
  }

  /** @type {Map<number, Call>} */
  const calls = new Map();
  /** @type {WeakMap<object, number>} */
  const failures = new WeakMap();
  let made = 0;

  /**
   * @param {string} name
   * @param {unknown} input
   */
  function invoke(name, input) {
    // Made here, so that its stack holds the line of the call.
    const error = new Error();
    return new Promise((resolve, reject) => {
      const json = stringify(input, faithful);
      calls.set(made, { id: made++, name: String(name), json, error, resolve, reject });
    });
  }

  /** @type {(name: string) => (input: unknown) => Promise<unknown>} */
  const caller = (name) => (input) => invoke(name, input);
  const known = Object.fromEntries(setup.tools.map(([name]) => [name, caller(name)]));
  /** @param {unknown[]} values */
  const log = (...values) => print(values.map(show).join(" ").toWellFormed());
  Object.assign(globalThis, {
    args: setup.args,
    console: { log, info: log, warn: log, error: log, debug: log, table: log },
    helpers: Object.fromEntries(setup.tools.map(([, toolset]) => [toolset, { invoke }])),
    // Any other name goes to the registry too, which forgives its spelling or gives the nearest.
    tools: new Proxy(known, {
      get: (target, name) =>
        typeof name === "symbol" || name in target || name === "then" || name === "toJSON"
          ? Reflect.get(target, name)
          : caller(name),
    }),
  });

  return {
    /** @param {Promise<{value: unknown}>} completion */
    async run(completion) {
      const value = await (await completion).value;
      return typeof value === "function" ? value() : value;
    },
    /** @param {unknown} value */
    toJson: (value) => stringify(value, faithful),
    /** @param {number} id */
    call: (id) => calls.get(id),
    /**
     * @param {number} id
     * @param {boolean} succeeded
     * @param {object} value
     */
    settle(id, succeeded, value) {
      const call = calls.get(id);
      calls.delete(id);
      if (!call || succeeded) return call?.resolve(value);
      failures.set(call.error, id);
      call.reject(Object.assign(call.error, value));
    },
    /** @param {object} thrown */
    failedCall: (thrown) => failures.get(thrown),
  };
};

/** Calls into the WebAssembly module. The crate tabiya-wasm describes the other side. */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} address
 * @property {() => number} length
 * @property {(routeLength: number) => number} answer
 */

/** @param {WebAssembly.Module} module */
export async function instantiate(module) {
  const { exports } = await WebAssembly.instantiate(module, { host: { now: () => performance.now() } });
  return /** @type {Exports} */ (/** @type {unknown} */ (exports));
}

/**
 * Puts these bytes into the module's buffer, one part after another.
 * @param {Exports} instance
 * @param {Uint8Array[]} parts
 */
export function write(instance, ...parts) {
  let address = instance.reserve(parts.reduce((sum, part) => sum + part.length, 0));
  for (const part of parts) {
    new Uint8Array(instance.memory.buffer).set(part, address);
    address += part.length;
  }
}

/**
 * @param {Exports} instance
 * @param {string} route
 * @param {Uint8Array} body
 */
export function answer(instance, route, body) {
  const name = new TextEncoder().encode(route);
  write(instance, name, body);
  const isAnswer = instance.answer(name.length) !== 0;
  const bytes = new Uint8Array(instance.memory.buffer, instance.address(), instance.length());
  const text = new TextDecoder().decode(bytes);
  return isAnswer ? { answer: text } : { refusal: text };
}

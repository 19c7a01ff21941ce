/** The site's policy lets a worker start only from an address that a Trusted Types policy made. */

/** @type {{ createScriptURL: (url: string) => string } | undefined} */
let policy;

/**
 * @param {URL} url One of the site's own scripts, never anything that a user gave.
 * @returns {string}
 */
export function scriptUrl(url) {
  const rules = { createScriptURL: String };
  policy ??= Reflect.get(globalThis, "trustedTypes")?.createPolicy("workers", rules);
  return (policy ?? rules).createScriptURL(url.href);
}

/** What the gateway refused or could not do, in its own words. */
export class Failure extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if no answer came
   * @param {string | null} decision
   */
  constructor(message, status = 0, decision = null) {
    super(message);
    this.status = status;
    this.decision = decision;
  }
}

/**
 * @param {string} url relative to the console
 * @param {object | URLSearchParams} [body] makes it a POST
 * @param {Record<string, string>} headers
 * @returns {Promise<any>} the reply's JSON
 */
export async function send(url, body, headers = {}) {
  const json = body && !(body instanceof URLSearchParams);
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: json ? { ...headers, "Content-Type": "application/json" } : headers,
    body: json ? JSON.stringify(body) : body,
    cache: "no-store",
    // Else the browser would answer a 401 with a password prompt of its own.
    credentials: "omit",
  }).catch(() => {
    throw new Failure("The gateway gave no answer.");
  });
  const reply = await response.json().catch(() => null);
  if (!response.ok || !reply) {
    const message = reply?.error_description ?? reply?.error?.message ?? `The gateway answered ${response.status}`;
    throw new Failure(message, response.status, response.headers.get("X-Floegate-Decision"));
  }
  return reply;
}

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

  /** Whether a change that ended like this may have been made. A 503 says that nothing was done. */
  get inDoubt() {
    return this.status < 400 || (this.status >= 500 && this.status !== 503);
  }
}

/**
 * @param {string} url relative to the console
 * @param {object | URLSearchParams} [body]
 * @param {Record<string, string>} headers
 * @returns {Promise<any>} the reply's JSON
 */
export async function send(url, body, headers = {}, method = body ? "POST" : "GET") {
  const json = body && !(body instanceof URLSearchParams);
  const unanswered = () => {
    throw new Failure("The gateway gave no answer.");
  };
  const response = await fetch(url, {
    method,
    headers: json ? { ...headers, "Content-Type": "application/json" } : headers,
    body: json ? JSON.stringify(body) : body,
    cache: "no-store",
    // Else the browser would answer a 401 with a password prompt of its own.
    credentials: "omit",
  }).catch(unanswered);
  const reply = parse(await response.text().catch(unanswered));
  if (!response.ok || !reply) {
    const message = reply?.error_description ?? reply?.error?.message ?? `The gateway answered ${response.status}`;
    throw new Failure(message, response.status, response.headers.get("X-Floegate-Decision"));
  }
  return reply;
}

/**
 * A snapshot's id has more digits than a number holds, so long integers become strings.
 * @param {string} text
 */
function parse(text) {
  const stringOrLongInteger = /"(?:[^"\\]|\\.)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
  try {
    return JSON.parse(text.replace(stringOrLongInteger, (found) => (found[0] === '"' ? found : `"${found}"`)) || "{}");
  } catch {
    return null;
  }
}

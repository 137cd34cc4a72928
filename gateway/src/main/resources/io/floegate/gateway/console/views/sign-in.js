import { fill, form, h } from "../lib/dom.js";
import { send } from "../lib/http.js";
import { beginAtProvider } from "../lib/provider.js";
import { signIn } from "../lib/session.js";
import { field } from "../parts/fields.js";
import { button, later, page, problem } from "../parts/widgets.js";

/**
 * It leaves the URL alone, so that a link leads to its view once the user is in.
 * @param {unknown} [cause]
 */
export function signInView(cause) {
  const result = h("div", {}, !!cause && problem(cause));
  const fail = (/** @type {unknown} */ error) => fill(result, problem(error));
  return h(
    "main",
    { class: "sign-in" },
    page(
      "Sign in",
      h("h1", { class: "brand" }, h("img", { src: "./icon.svg", alt: "" }), "Floegate"),
      later(send("./providers"), (/** @type {{providers: string[]}} */ { providers }) =>
        providers.map((name) => button(`Sign in with ${name}`, () => beginAtProvider(name).catch(fail))),
      ),
      form(
        {},
        ({ id, secret }) => signIn(id, secret).catch(fail),
        field("Client id", "id", { required: true, autofocus: true, autocomplete: "username" }),
        field("Client secret", "secret", { required: true, type: "password", autocomplete: "current-password" }),
        h("button", { class: "primary" }, "Sign in"),
      ),
      result,
    ),
  );
}

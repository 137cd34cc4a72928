import { fill, form, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { redraw } from "../lib/router.js";
import { button, problem } from "./widgets.js";

/**
 * Asks before a change is made, and redraws the view after it. With a preview, the change takes two steps, and any edit
 * goes back to the first: what is sent is always what was previewed. With nothing to fill in, it previews at once.
 * @param {object} dialog
 * @param {Child} dialog.title
 * @param {Child} dialog.content
 * @param {string} dialog.verb
 * @param {(values: Record<string, string>) => Promise<unknown>} dialog.apply
 * @param {(values: Record<string, string>) => Promise<Child>} [dialog.preview]
 */
export function openDialog({ title, content, verb, apply, preview }) {
  const result = h("div", { "aria-live": "polite" });
  // A double click must not run through both steps.
  const submit = h("button", { class: "primary", onclick: (event) => event.detail > 1 && event.preventDefault() });
  let previewed = false;
  let edits = 0;

  function reset() {
    edits++;
    previewed = !preview;
    submit.textContent = previewed ? verb : "Preview";
    fill(result);
  }

  /** @param {Record<string, string>} values */
  async function proceed(values) {
    if (body.ariaBusy) return;
    body.ariaBusy = "true";
    try {
      if (previewed) {
        await apply(values);
        element.close();
        redraw();
      } else {
        const asked = edits;
        const shown = await preview?.(values);
        if (asked === edits) {
          previewed = true;
          submit.textContent = verb;
          fill(result, shown);
        }
      }
    } catch (error) {
      const unanswered = previewed && error instanceof Failure && error.status === 0;
      fill(result, problem(unanswered ? `${error.message} The change may have been made all the same.` : error));
    } finally {
      body.ariaBusy = null;
    }
  }

  const body = form(
    // Nor must a held Enter.
    { oninput: reset, onkeydown: (event) => event.repeat && event.key === "Enter" && event.preventDefault() },
    proceed,
    h("h2", { id: "dialog-title" }, title),
    content,
    result,
    h(
      "footer",
      {},
      button("Cancel", () => element.close()),
      submit,
    ),
  );
  /** @type {HTMLDialogElement} */
  const element = h("dialog", { "aria-labelledby": "dialog-title", onclose: () => element.remove() }, body);
  reset();
  document.body.append(element);
  element.showModal();
  if (preview && !body.querySelector("input")) body.requestSubmit();
}

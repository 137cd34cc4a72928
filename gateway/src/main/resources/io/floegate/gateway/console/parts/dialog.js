import { api } from "../lib/api.js";
import { fill, form, h } from "../lib/dom.js";
import { Failure } from "../lib/http.js";
import { redraw } from "../lib/router.js";
import { effectOf } from "./previews.js";
import { button, note, problem } from "./widgets.js";

/**
 * @typedef {object} Previewed
 * @property {Child} shown
 * @property {boolean} [pointless] there is nothing to apply
 * @property {Values} [pinned] replace those of the form, as an end replaces a length
 */

/**
 * @typedef {object} Dialog
 * @property {Child} title
 * @property {Child} [content]
 * @property {string} verb
 * @property {boolean} [repeatable] whether making the change twice does no more than making it once
 * @property {boolean} [endsSession] it then stays, so that its outcome can be read
 */

/**
 * Asks before a change is made, and redraws the view after it. With a preview, the change takes two steps, and any edit
 * goes back to the first: what is sent is always what was previewed. With nothing to fill in, it previews at once.
 * What `apply` returns is shown, and the dialog then stays open.
 * @param {Dialog & {apply: (values: Values) => Promise<Child>, preview?: (values: Values) => Promise<Previewed>}} dialog
 */
export function openDialog({ title, content, verb, repeatable, endsSession, apply, preview }) {
  // Some dialogs open only after a look-up, during which their button can be pressed again.
  if (document.querySelector("dialog[open]")) return;
  const inputs = h("fieldset", {}, content);
  const result = h("div", { "aria-live": "polite" });
  // A double click must not run through both steps.
  const submit = h("button", { class: "primary", onclick: (event) => event.detail > 1 && event.preventDefault() });
  const cancel = button("Cancel", () => element.close());
  /** @type {Previewed | null} */
  let previewed = null;
  let edits = 0;

  function reset() {
    edits++;
    previewed = preview ? null : { shown: null };
    submit.textContent = previewed ? verb : "Preview";
    fill(result);
  }

  /** @param {Values} values */
  async function look(values) {
    const asked = edits;
    const found = await preview?.(values);
    if (found && asked === edits) {
      previewed = found.pointless ? null : found;
      submit.textContent = previewed ? verb : "Preview";
      fill(result, found.shown);
    }
  }

  /**
   * What has been sent cannot be called back, so the dialog stays until it knows the outcome.
   * @param {Values} values
   */
  async function change(values) {
    const sending = note("It has been sent, and cannot be cancelled.");
    result.append(sending);
    setSending(true);
    try {
      const outcome = await apply({ ...values, ...previewed?.pinned }).finally(() => setSending(false));
      outcome ? end(outcome) : element.close();
      redraw();
    } catch (error) {
      if (!(error instanceof Failure && error.inDoubt)) throw error;
      const doubt = `${error.message.replace(/\.$/, "")}. The change may have been made all the same.`;
      if (repeatable) {
        fill(result, problem(`${doubt} Sending it again is safe.`));
        fill(cancel, "Close");
      } else {
        end(problem(`${doubt} Close this and look, before you try again.`));
      }
      redraw();
    }
  }

  /** @param {boolean} sending */
  function setSending(sending) {
    element.toggleAttribute("data-sending", sending);
    inputs.disabled = sending;
    cancel.disabled = sending;
  }

  /** @param {Child} outcome */
  function end(outcome) {
    element.toggleAttribute("data-ended", true);
    inputs.remove();
    submit.remove();
    fill(result, outcome);
    fill(cancel, "Close");
    cancel.focus();
  }

  /** @param {Values} values */
  async function proceed(values) {
    if (body.ariaBusy) return;
    body.ariaBusy = "true";
    await (previewed ? change(values) : look(values)).catch((error) => fill(result, problem(error)));
    body.ariaBusy = null;
    if (!element.contains(document.activeElement)) submit.focus();
  }

  const body = form(
    {
      oninput: ({ target }) => target.hasAttribute("data-aside") || reset(),
      // Nor must a held Enter.
      onkeydown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
    },
    proceed,
    h("h2", { id: "dialog-title" }, title),
    inputs,
    result,
    h("footer", {}, cancel, submit),
  );
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog",
    {
      "aria-labelledby": "dialog-title",
      "data-stays": endsSession,
      // A browser lets no page refuse a second Escape.
      onclose: () =>
        element.matches("[data-sending]") && element.isConnected ? element.showModal() : element.remove(),
    },
    body,
  );
  reset();
  document.body.append(element);
  element.showModal();
  if (preview && !body.querySelector("input:not([data-aside], [type=checkbox]), select")) body.requestSubmit();
}

/**
 * For a call that the gateway can preview as it is. Those are all safe to repeat, but for a length that counts from now.
 * @param {Dialog & {call: (values: Values) => Call, after?: (reply: any) => Child}} dialog
 */
export function changeDialog({ call, after, ...dialog }) {
  openDialog({
    repeatable: true,
    ...dialog,
    preview: async (values) => ({ shown: effectOf(await api.preview(call(values))) }),
    apply: async (values) => {
      const reply = await api.send(call(values));
      return after?.(reply);
    },
  });
}

/** @param {boolean} expired a secret that is shown only once must not go with the token */
export function dropDialogOfSession(expired) {
  const dialog = document.querySelector("dialog");
  if (!dialog?.matches(expired ? "[data-stays], [data-ended], [data-sending]" : "[data-stays]")) dialog?.remove();
}

export function closeDialog() {
  /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog:not([data-sending])"))?.close();
}

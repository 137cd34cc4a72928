// Every element is made here. A string only ever becomes a text node or an attribute's value, so names stay text.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes a function under `onclick` or the like becomes a listener
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * Somebody's own words, whose direction of writing must not spill over.
 * @param {Child[]} children
 */
export function bdi(...children) {
  return h("bdi", {}, children);
}

/**
 * Replaces what the element holds.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...flatten(children));
}

/**
 * @param {HTMLFormElement} form
 * @returns {Record<string, string>} the fields that are not empty
 */
export function valuesOf(form) {
  return Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value),
  );
}

/**
 * A form that hands its values to a function, and is never sent by the browser.
 * @param {Attributes} attributes
 * @param {(values: Record<string, string>) => unknown} submit
 * @param {Child[]} children
 */
export function form(attributes, submit, ...children) {
  const element = h("form", attributes, children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(valuesOf(element));
  });
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, children);
  return element;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : String(child)];
}

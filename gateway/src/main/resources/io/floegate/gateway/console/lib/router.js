// A view is the last part of the path, and all of its state is in the query.

/** @type {(navigated: boolean) => void} */
let listener = () => {};
/** @type {(() => void)[]} */
const cleanUps = [];

export function route() {
  return {
    view: location.pathname.slice(location.pathname.lastIndexOf("/") + 1),
    /** @type {Params} */
    params: Object.fromEntries(new URLSearchParams(location.search)),
  };
}

/** @param {Params} params those without a value are left out */
export function queryOf(params) {
  const query = new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return query.size ? `?${query}` : "";
}

/**
 * The chosen moment goes along, unless the parameters name `at` themselves.
 * @param {string} view
 * @param {Params} params
 */
export function href(view, params = {}) {
  return `./${view}${queryOf({ ...params, at: "at" in params ? params.at : route().params.at })}`;
}

/**
 * This view, with some parameters changed.
 * @param {Params} changes
 */
export function hrefHere(changes) {
  const { view, params } = route();
  return href(view, { ...params, ...changes });
}

/** @param {string} url */
export function go(url) {
  history.pushState(null, "", url);
  listener(true);
}

/**
 * Changes the URL, and neither draws nor adds to the history.
 * @param {string} url
 */
export function rewrite(url) {
  history.replaceState(history.state, "", url);
}

/**
 * Marks this entry of the history as the user's. One that was somebody else's leads to the first page instead.
 * @param {string} name
 */
export function visitAs(name) {
  history.replaceState(name, "", history.state && history.state !== name ? "./" : null);
}

export function redraw() {
  listener(false);
}

/** @param {() => void} cleanUp runs when the present view goes */
export function onLeave(cleanUp) {
  cleanUps.push(cleanUp);
}

export function leave() {
  for (const cleanUp of cleanUps.splice(0)) cleanUp();
}

/** @param {(navigated: boolean) => void} draw */
export function onNavigation(draw) {
  listener = draw;
  addEventListener("popstate", () => draw(true));
  addEventListener("click", (event) => {
    const url = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
    if (url && !event.defaultPrevented && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      go(url);
    }
  });
}

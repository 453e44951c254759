// Making elements. Strings always become text nodes, so a name from a map or a replay cannot become markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** An attribute whose value is a function is a listener for the event of that name. */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** `choices` are pairs of value and text. */
export function setChoices(select, choices, chosen = "") {
  select.replaceChildren(...choices.map(([value, text]) => new Option(text, value)));
  select.value = chosen;
}

/** If `redraw` takes away the focused control, focus the one with the same `data-focus`, or else the map. */
export function keepingFocus(redraw) {
  const focused = document.activeElement;
  redraw();
  const isGone = (node) => !node?.isConnected || node.disabled;
  if (!isGone(focused) || ![focused, document.body].includes(document.activeElement)) return;
  const again = [...document.querySelectorAll("[data-focus]")].find(
    ({ dataset }) => dataset.focus === focused.dataset.focus,
  );
  (isGone(again) ? byId("map") : again).focus({ preventScroll: true });
}

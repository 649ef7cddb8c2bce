// Builds elements. A string child is always a text node: nothing here parses markup.

export const byId = (id) => document.getElementById(id);

/** `tag` may carry classes, as in "p.hint". An attribute named "onclick" is a listener. */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== undefined && value !== null) element.setAttribute(key, value);
  }
  return fill(element, children);
}

/** Replaces the children. Lists are flattened, and falsy entries left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

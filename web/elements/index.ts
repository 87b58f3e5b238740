import { BoardElement } from "./BoardElement";
import { ReplayElement } from "./ReplayElement";

export { english } from "./words/english";

const ELEMENTS = { "rollwright-board": BoardElement, "rollwright-replay": ReplayElement };

// A page may load this twice, as from two servers.
for (const [name, element] of Object.entries(ELEMENTS)) {
  if (globalThis.customElements && !customElements.get(name)) customElements.define(name, element);
}

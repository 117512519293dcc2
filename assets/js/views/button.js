import { button } from "../lib/dom.js";

export default function ({ root, data, send }) {
  root.append(button(data.label, () => send({})));
}

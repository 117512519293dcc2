import { button } from "../lib/dom.js";

export default function ({ root, data }) {
  root.append(button(data.label, () => print(), "quiet"));
}

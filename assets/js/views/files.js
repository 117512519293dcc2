// Save a document as a file, or open one. Python reads it: see ui/kit/files.py.
import { button, download, el } from "../lib/dom.js";

export default function ({ root, data, t, send }) {
  const picker = el("input", { type: "file", accept: ".json,application/json", hidden: "" });
  picker.addEventListener("change", () => {
    const [file] = picker.files;
    if (!file) return;
    if (file.size > data.max_bytes) {
      send({ too_large: true });
    } else {
      // As bytes, because an editor may have saved it in any encoding.
      const reader = new FileReader();
      reader.onloadend = () => send({ content: reader.result?.split("base64,")[1] ?? "" });
      reader.readAsDataURL(file);
    }
    picker.value = "";
  });
  const save = () =>
    download(new Blob([data.document], { type: "application/json" }), data.file_name);
  root.append(
    el(
      "div.actions",
      {},
      data.document && button(t(`${data.section}.save`), save),
      button(t(`${data.section}.open`), () => picker.click()),
      picker,
    ),
  );
  if (data.problem) root.append(el("p.notice.problem", { role: "alert" }, data.problem));
}

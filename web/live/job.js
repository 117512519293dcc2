// A job in progress, drawn from the server's stream of its events.
import { refresh, status as connection } from "../host/channel.js";
import { jobView } from "./job-view.js";

const ASK_AGAIN_MILLISECONDS = 1000;

export default function ({ root, data, t, send, signal }) {
  const job = jobView({ t, signal }, { lanes: data.lanes, onStop: () => send({}) });
  const stream = new EventSource(new URL(`lesson-jobs/${data.id}`, document.baseURI));
  let timer;
  // The page collects the result on its next run. If the stream breaks, asking gets it too.
  const askForResult = () => {
    timer ??= setInterval(() => connection().waited || refresh(), ASK_AGAIN_MILLISECONDS);
    refresh();
  };
  stream.onopen = job.clear; // it starts from the top
  stream.onmessage = (message) => job.show(JSON.parse(message.data));
  stream.onerror = askForResult;
  stream.addEventListener("done", () => {
    stream.close();
    askForResult();
  });
  signal.addEventListener("abort", () => {
    stream.close();
    clearInterval(timer);
  });

  root.append(job.element);
  if (data.lanes) root.scrollIntoView({ block: "nearest" });
}

// A live view for a model of photos. It starts only on a click, and stops when the page is hidden.
import { endLiveView, showLive } from "./drawing.js";
import { $, attempt, element } from "./tools.js";

const SHORTEST_PAUSE = 30; // milliseconds between two answers, so that clicks get their turn
const TROUBLES = {
  NotAllowedError: "The camera was not allowed. Allow it in the browser's address bar",
  NotFoundError: "No camera was found",
  NotReadableError: "The camera is in use by another program",
};
let stream = null;
let turn = 0; // every start and every stop counts, so that a late start can see that it is too late
let answerFrame;

// `answer` reads the frame that is on the pad.
export function offerCamera(isOffered, answer) {
  answerFrame = answer;
  $("camera").hidden = !isOffered;
  if (!isOffered) stop();
}

async function start() {
  const myTurn = ++turn;
  if (!navigator.mediaDevices) throw new Error("This address gets no camera: it needs https, or a saved file. You can still open a photo.");
  const opened = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: 640 } }).catch((error) => {
    throw new Error(`${TROUBLES[error.name] ?? "The camera did not start"}. You can still open a photo.`);
  });
  if (myTurn !== turn || document.hidden) return opened.getTracks().forEach((track) => track.stop());
  stream = opened;
  stream.getVideoTracks()[0].onended = stop; // it was unplugged
  showButton();
  const video = element("video", { srcObject: stream, muted: true, playsInline: true });
  await video.play();
  watch(video, myTurn).catch((error) => {
    stop();
    $("notice").textContent = error.message;
  });
}

async function watch(video, myTurn) {
  const frame = element("canvas");
  while (myTurn === turn) {
    Object.assign(frame, { width: video.videoWidth, height: video.videoHeight });
    frame.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0);
    showLive(frame);
    await answerFrame();
    await new Promise((resolve) => { setTimeout(resolve, SHORTEST_PAUSE); });
  }
}

function stop() {
  turn += 1;
  if (!stream) return;
  stream.getTracks().forEach((track) => track.stop());
  stream = null;
  showButton();
  endLiveView();
}

function showButton() {
  $("camera").textContent = stream ? "Stop the camera" : "Camera";
}

$("camera").onclick = () => (stream ? stop() : attempt("notice", start));
$("pad").addEventListener("takeover", stop);
document.addEventListener("visibilitychange", () => document.hidden && stop());
window.addEventListener("pagehide", stop);

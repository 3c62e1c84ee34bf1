// The drawing itself. An opened picture keeps its own size, so that saving it changes no pixel.
import { $, attempt, element, fromBase64 } from "./tools.js";

const BLANK = { width: 520, height: 300 };
const PEN = 14; // pixels on a blank pad
const RESTING = 8; // pixels. A finger that moves less, while another draws, is only resting
const pad = $("pad");
const pen = pad.getContext("2d", { willReadFrequently: true });
const history = []; // strokes {points}, pictures {png, bitmap, ink, width, hasMorePages}, and {} for Clear
let undone = [];
const underWay = new Map(); // the stroke of each finger that is down
let liveFrame = null; // while the camera runs, its picture covers all else
let opener; // from a file to a picture

// What is on the pad now: a picture or a blank, and the strokes on top of it.
export function visible() {
  if (liveFrame) return { under: { bitmap: liveFrame }, strokes: [] };
  const at = history.findLastIndex((item) => !item.points);
  return { under: history[at] ?? {}, strokes: history.slice(at + 1).filter((stroke) => !isResting(stroke)) };
}

function isResting({ points, hadCompany }) {
  return hadCompany && points.every(([x, y]) => Math.hypot(x - points[0][0], y - points[0][1]) < RESTING);
}

export const isDrawing = () => [...underWay.values()].some((stroke) => !isResting(stroke));
export const pixels = () => pen.getImageData(0, 0, pad.width, pad.height);
export const openWith = (how) => { opener = how; };

export const isLive = () => Boolean(liveFrame);

export function showLive(frame) {
  liveFrame = frame;
  paint();
}

// The last frame stays on the pad, like a picture that was opened.
export function endLiveView() {
  if (!liveFrame) return;
  const last = { bitmap: liveFrame, png: new Blob([asPng()], { type: "image/png" }) };
  liveFrame = null;
  add(last);
}

export function restore(items) {
  history.push(...items);
  paint();
}

export function isBlank() {
  const { under, strokes } = visible();
  return !under.bitmap && !strokes.length;
}

// Not toBlob(): it waits until the browser is idle, which it is not while you draw.
export function asPng() {
  const { under, strokes } = visible();
  if (under.png && !strokes.length) return under.png;
  return fromBase64(pad.toDataURL().split(",")[1]);
}

export function paint() {
  const { under, strokes } = visible();
  const { width, height } = under.bitmap ?? BLANK;
  Object.assign(pad, { width, height });
  $("sheet").style.setProperty("--shape", width / height);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  if (under.bitmap) pen.drawImage(under.bitmap, 0, 0);

  const lineWidth = under.width || (PEN * Math.min(width, height)) / BLANK.height;
  const ink = under.ink ?? "black";
  Object.assign(pen, { lineWidth, lineCap: "round", lineJoin: "round", strokeStyle: ink, fillStyle: ink });
  for (const { points } of strokes) {
    pen.beginPath();
    pen.arc(...points[0], lineWidth * (points.length > 1 ? 0.5 : 0.65), 0, 2 * Math.PI); // a tap is a dot
    pen.fill();
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
  }
}

function changed() {
  paint();
  pad.dispatchEvent(new Event("change"));
}

// Whatever else the student does on the pad stops the camera.
const takeOver = () => isLive() && pad.dispatchEvent(new Event("takeover"));

function add(item) {
  takeOver();
  history.push(item);
  undone = [];
  $("notice").textContent = "";
  changed();
}

function move(from, to) {
  takeOver();
  if (!from.length || isDrawing()) return;
  to.push(from.pop());
  changed();
}

function open(file) {
  if (!file) return;
  attempt("notice", async () => add(await opener(file).catch((error) => {
    throw new Error(`${file.name}: ${error.message}`);
  })));
}

function place(event) {
  const scale = pad.width / pad.clientWidth;
  return [event.offsetX * scale, event.offsetY * scale];
}

pad.onpointerdown = (event) => {
  if (event.button !== 0) return;
  pad.setPointerCapture(event.pointerId);
  underWay.set(event.pointerId, { points: [place(event)] });
  if (underWay.size > 1) underWay.forEach((stroke) => { stroke.hadCompany = true; });
  add(underWay.get(event.pointerId));
};
pad.onpointermove = (event) => {
  if (!underWay.has(event.pointerId)) return;
  underWay.get(event.pointerId).points.push(place(event));
  changed();
};
pad.onlostpointercapture = (event) => {
  const stroke = underWay.get(event.pointerId);
  underWay.delete(event.pointerId);
  if (stroke && isResting(stroke) && history.includes(stroke)) history.splice(history.indexOf(stroke), 1);
  changed();
};
// Otherwise the browser takes a quick stroke for a fling, and the next tap for stopping it.
pad.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });

$("clear").onclick = () => isBlank() || add({});
$("undo").onclick = () => move(history, undone);
$("redo").onclick = () => move(undone, history);
$("open").onclick = () => $("file").click();
$("file").onchange = () => {
  open($("file").files[0]);
  $("file").value = "";
};
$("save").onclick = () => {
  const href = URL.createObjectURL(new Blob([asPng()], { type: "image/png" }));
  element("a", { href, download: "drawing.png" }).click();
};

document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  open(event.dataTransfer.files[0]);
};
document.onpaste = (event) => open(event.clipboardData.files[0]);
document.onkeydown = (event) => {
  if (event.altKey || event.target.matches("select, input:not([type=checkbox])")) return;
  const withControl = { z: event.shiftKey ? "redo" : "undo", y: "redo" };
  const alone = { c: "clear", u: "undo", r: "redo", s: "save", o: "open" };
  const button = $((event.ctrlKey || event.metaKey ? withControl : alone)[event.key.toLowerCase()]);
  if (!button) return;
  event.preventDefault();
  button.click();
};

// The drawing itself. An opened picture keeps its own size, so that saving it changes no pixel.
import { $, attempt, element, request } from "./tools.js";

const BLANK = { width: 520, height: 300 };
const PEN = 14; // pixels on a blank pad
const pad = $("pad");
const pen = pad.getContext("2d", { willReadFrequently: true });
const history = []; // strokes {points}, pictures {png, bitmap, ink}, and {} for Clear
let undone = [];
let stroke = null;

// What is on the pad now: a picture or a blank, and the strokes on top of it.
function visible() {
  const at = history.findLastIndex((item) => !item.points);
  return { under: history[at] ?? {}, strokes: history.slice(at + 1) };
}

export function isBlank() {
  const { under, strokes } = visible();
  return !under.png && !strokes.length;
}

// Not toBlob(): it waits until the browser is idle, which it is not while you draw.
export function asPng() {
  const { under, strokes } = visible();
  if (under.png && !strokes.length) return under.png;
  return Uint8Array.from(atob(pad.toDataURL().split(",")[1]), (c) => c.charCodeAt(0));
}

function paint() {
  const { under, strokes } = visible();
  const { width, height } = under.bitmap ?? BLANK;
  Object.assign(pad, { width, height });
  $("sheet").style.setProperty("--shape", width / height);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  if (under.bitmap) pen.drawImage(under.bitmap, 0, 0);

  const lineWidth = under.bitmap ? Math.max(1.5, Math.min(width, height) / 45) : PEN;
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
  if (!stroke) remember();
  pad.dispatchEvent(new Event("change"));
}

function add(item) {
  history.push(item);
  undone = [];
  $("notice").textContent = "";
  changed();
}

function move(from, to) {
  if (!from.length || stroke) return;
  to.push(from.pop());
  changed();
}

// The server turns any picture into a PNG, and says which pen shows on it.
function open(file) {
  if (!file) return;
  attempt("notice", async () => {
    const body = await file.arrayBuffer().catch(() => { throw new Error(`${file.name}: not a picture`); });
    const reply = await request("/picture", {}, { method: "POST", body }).catch((error) => {
      throw new Error(`${file.name}: ${error.message}`);
    });
    const png = await reply.blob();
    add({ png, bitmap: await createImageBitmap(png), ink: reply.headers.get("Pen") });
  });
}

// For a reload. A picture is too large for sessionStorage, so the latest one goes into a cache.
let cached;
function remember() {
  const { under, strokes } = visible();
  if (under.png && under.png !== cached) {
    cached = under.png;
    under.key = `/pictures/${crypto.randomUUID()}`;
    caches.delete("pad").then(() => caches.open("pad")).then((cache) => cache.put(under.key, new Response(under.png)));
  }
  sessionStorage.drawing = JSON.stringify({ key: under.key, ink: under.ink, strokes });
}

export async function recall() {
  const { key, ink, strokes = [] } = JSON.parse(sessionStorage.drawing ?? "{}");
  const png = key && (await (await caches.match(key))?.blob());
  if (png) history.push({ key, ink, png: (cached = png), bitmap: await createImageBitmap(png) });
  if (png || !key) history.push(...strokes);
  paint();
}

function place(event) {
  const scale = pad.width / pad.clientWidth;
  return [event.offsetX * scale, event.offsetY * scale];
}

pad.onpointerdown = (event) => {
  if (!event.isPrimary || event.button !== 0) return;
  pad.setPointerCapture(event.pointerId);
  stroke = { points: [place(event)] };
  add(stroke);
};
pad.onpointermove = (event) => {
  if (!stroke || !event.isPrimary) return;
  stroke.points.push(place(event));
  changed();
};
pad.onlostpointercapture = () => {
  stroke = null;
  remember();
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

// The drawing itself, and asking the server about it after every change.
import { showInside } from "./inside.js";

const $ = (id) => document.getElementById(id);
const pad = $("pad");
const pen = pad.getContext("2d", { willReadFrequently: true });
const history = []; // {points}, {file, bitmap} or {cleared}: Undo takes the last one away
let stroke = null;
let chosenDigit = 0;
let asking = false;
let version = 0; // counts changes, so that the newest drawing is always the last one asked about

const model = await (await fetch("/model")).json();
$("model").textContent = `Using ${model.name}.`;

function visible() {
  return history.slice(Math.max(0, history.findLastIndex((item) => !item.points)));
}

function paint() {
  pen.fillStyle = "white";
  pen.fillRect(0, 0, pad.width, pad.height);
  Object.assign(pen, { lineWidth: 14, lineCap: "round", lineJoin: "round" });
  for (const { points, bitmap } of visible()) {
    if (bitmap) {
      const scale = Math.min(pad.width / bitmap.width, pad.height / bitmap.height);
      const [width, height] = [bitmap.width * scale, bitmap.height * scale];
      pen.drawImage(bitmap, (pad.width - width) / 2, (pad.height - height) / 2, width, height);
    } else if (points) {
      pen.beginPath();
      pen.moveTo(...points[0]);
      for (const point of points) pen.lineTo(...point);
      pen.stroke();
    }
  }
}

// Not toBlob(): it waits until the browser is idle, which it is not while you draw.
const padAsPng = () => Uint8Array.from(atob(pad.toDataURL().split(",")[1]), (c) => c.charCodeAt(0));

async function ask() {
  const last = history.at(-1);
  if (!last || last.cleared) return { error: "Draw, or drop or paste a picture." };
  try {
    // A picture goes as it is, so that it gets the same answer as from predict.py.
    const body = last.file ?? padAsPng();
    const reply = await (await fetch(`/predict?inside=${chosenDigit}`, { method: "POST", body })).json();
    return reply.error && last.file ? { error: `${last.file.name}: ${reply.error}` } : reply;
  } catch {
    return { error: "No answer. Is draw.py still running?" };
  }
}

async function changed() {
  paint();
  version += 1;
  if (asking) return;
  asking = true;
  document.body.ariaBusy = "true";
  for (let asked; asked !== version; ) {
    asked = version;
    show(await ask());
  }
  asking = false;
  document.body.ariaBusy = "false";
}

function show({ error, text = "", sure, verdict, digits = [], inside }) {
  $("answer").textContent = text;
  $("answer").classList.toggle("unsure", !sure);
  $("answer").classList.toggle("long", text.length > 5);
  $("verdict").textContent = error ?? verdict;

  const hadFocus = $("digits").contains(document.activeElement);
  $("digits").replaceChildren(...(digits.length > 1 ? digits : []).map((digit, index) => {
    const button = document.createElement("button");
    button.textContent = digit.text;
    button.ariaPressed = String(index === inside.index);
    button.onclick = () => { chosenDigit = index; changed(); };
    return button;
  }));
  if (hadFocus) $("digits").children[inside?.index]?.focus();
  showInside(inside, model.classes);
}

function add(item) {
  history.push(item);
  changed();
}

async function addPicture(file) {
  if (!file) return;
  const bitmap = await createImageBitmap(file).catch(() => null); // few browsers can show HEIC
  add({ file, bitmap });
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
pad.onlostpointercapture = () => { stroke = null; };

$("clear").onclick = () => { chosenDigit = 0; add({ cleared: true }); };
$("undo").onclick = () => { history.pop(); changed(); };
$("open").onclick = () => $("file").click();
$("file").onchange = () => { addPicture($("file").files[0]); $("file").value = ""; };
$("save").onclick = () => {
  Object.assign(document.createElement("a"), { href: pad.toDataURL(), download: "drawing.png" }).click();
};

document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => { event.preventDefault(); addPicture(event.dataTransfer.files[0]); };
document.onpaste = (event) => addPicture(event.clipboardData.files[0]);
document.onkeydown = (event) => {
  const withControl = event.ctrlKey || event.metaKey;
  const keys = withControl ? { z: "undo" } : { c: "clear", u: "undo", s: "save", o: "open" };
  if (!event.altKey) $(keys[event.key.toLowerCase()])?.click();
};

changed();

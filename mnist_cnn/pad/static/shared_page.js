// The exported page. It runs the model itself, with ONNX Runtime Web, and needs no server.
import { centred, stretched } from "./centring.js";
import { isBlank, openWith, paint, pixels } from "./drawing.js";
import { showInside } from "./inside.js";
import { $, attempt, element, fromBase64, oneAtATime } from "./tools.js";

const LONGEST_SIDE = 1200; // pixels; a larger photo is shrunk as it is opened
const WIDEST = 1.4; // of its height. Wider writing is probably a number
const about = JSON.parse($("about").textContent);
const percent = (chance) => `${(Math.min(Math.floor(chance * 1000), 999) / 10).toFixed(1)}%`;

function unzipped(id) {
  const bytes = fromBase64($(id).textContent);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start() {
  const [script, wasmBinary, model] = await Promise.all(["script", "wasm", "model"].map((name) => unzipped(`packed-${name}`)));
  const ort = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  Object.assign(ort.env.wasm, { wasmBinary, numThreads: 1 });
  const session = await ort.InferenceSession.create(new Uint8Array(model));
  return (values) => session.run({ image: new ort.Tensor(values, [1, ...about.shape]) });
}

const ready = start();

const answer = oneAtATime(async () => {
  const run = await ready;
  const image = isBlank() ? null : about.digits ? centred(pixels()) : stretched(pixels(), about.shape);
  if (!image) return show("", isBlank() ? (about.digits ? "Draw one character, or open a picture." : "Open a photo.") : "No ink found.");
  const outputs = await run(image.values);
  const array = (output, from = 0) => ({ shape: outputs[output].dims.slice(from), values: outputs[output].data });
  const probabilities = [...outputs.probabilities.data];
  const [best, second] = [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
  let doubt = probabilities[best] < about.sure ? `could be ${about.classes[second]}` : "";
  if (image.wideness > WIDEST) doubt = "this page reads only one character at a time";
  show(about.classes[best], `(${percent(probabilities[best])})${doubt && `, not sure: ${doubt}`}`, doubt, {
    image: { shape: about.shape, values: image.values.map((value) => 255 * value) },
    probabilities,
    percents: probabilities.map(percent),
    layers: about.layers.map((name, number) => ({ name, ...array(`layer${number}`, 1) })),
    first: about.first && { ...about.first, input: array("first_input", 1), kernels: array("first_kernels"), biases: array("first_biases") },
  });
});

function show(text, verdict, doubt, inside) {
  $("answer").textContent = text;
  $("answer").classList.toggle("unsure", Boolean(doubt));
  $("answer").classList.toggle("long", text.length > 6);
  $("verdict").textContent = verdict;
  showInside(inside, about.classes);
}

// Transparency is filled with white or, behind light ink, with black.
openWith(async (file) => {
  const photo = await createImageBitmap(file).catch(() => { throw new Error("this browser cannot open that picture"); });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(photo.width, photo.height));
  const [width, height] = [photo.width, photo.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = element("canvas", { width, height });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(photo, 0, 0, width, height);
  const { data } = context.getImageData(0, 0, width, height);
  let [light, solid] = [0, 0];
  for (let i = 0; i < data.length; i += 4) [light, solid] = [light + (data[i + 1] - 128) * data[i + 3], solid + data[i + 3] / 255];
  const isOnlyInk = solid < (width * height) / 2;
  Object.assign(context, { globalCompositeOperation: "destination-over", fillStyle: isOnlyInk && light > 0 ? "black" : "white" });
  context.fillRect(0, 0, width, height);
  return { bitmap: canvas, ink: isOnlyInk === light > 0 ? "white" : "black" };
});

const tested = about.accuracy === null ? "It has not been tested." : `It got ${(100 * about.accuracy).toFixed(2)}% of ${about.testedOn} right.`;
const limit = about.digits ? "It reads one character at a time" : "It looks at the whole photo";
$("model").textContent = `This is the network "${about.network}", with ${about.parameters.toLocaleString("en")} parameters. ${tested} `
  + `${limit}, and names one of its ${about.classes.length} classes whatever you show it. Nothing leaves this device.`;
if (!about.digits) {
  document.querySelector("h1").textContent = "Open a photo";
  $("pad").style.pointerEvents = "none";
  $("frame").onclick = () => $("file").click();
}
$("pad").addEventListener("change", () => attempt("notice", answer));
paint();
attempt("notice", answer);

// The exported page. It runs the model itself, with ONNX Runtime Web, and needs no server.
import { offerCamera } from "./camera.js";
import { isBlank, isLive, openWith, paint, pixels } from "./drawing.js";
import { findCharacters } from "./finding.js";
import { showInside } from "./inside.js";
import { wasTaught, withSecondOpinion } from "./judging.js";
import { centred, stretched } from "./planes.js";
import { $, attempt, element, fromBase64, oneAtATime } from "./tools.js";

const LONGEST_SIDE = 1200; // pixels; a larger photo is shrunk as it is opened
const SIGNS = [...".,-:"];
const about = JSON.parse($("about").textContent);
const percent = (chance) => `${(Math.min(Math.floor(chance * 1000), 999) / 10).toFixed(1)}%`;

function unzipped(name) {
  const bytes = fromBase64($(`packed-${name}`).textContent);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start() {
  const ort = await import(URL.createObjectURL(new Blob([await unzipped("script")], { type: "text/javascript" })));
  Object.assign(ort.env.wasm, { wasmBinary: await unzipped("wasm"), numThreads: 1 });
  const open = async (name) => ort.InferenceSession.create(new Uint8Array(await unzipped(name)));
  const model = await open("model");
  const finder = about.digits && (await open("finder"));
  return {
    runModel: (values) => model.run({ image: new ort.Tensor(values, [1, ...about.shape]) }),
    async runFinder({ width, height, values }) {
      const maps = await finder.run({ picture: new ort.Tensor(values, [1, height, width]) });
      return Object.fromEntries(Object.entries(maps).map(([name, map]) => [name, map.data]));
    },
  };
}

const ready = start().catch((error) => {
  $("verdict").textContent = $("verdict").dataset.tooOld;
  throw error;
});

// What the model makes of one prepared image.
async function classify(image) {
  const outputs = await (await ready).runModel(image);
  const probabilities = [...outputs.probabilities.data];
  const [best, second] = [...probabilities.keys()].sort((a, b) => probabilities[b] - probabilities[a]);
  return { image, outputs, probabilities, text: about.classes[best], confidence: probabilities[best], runnerUp: about.classes[second], doubt: "" };
}

async function readPhoto() {
  const reading = await classify(stretched(pixels(), about.shape));
  const isStrange = reading.outputs.likeness?.data[0] < about.leastLikeness;
  return { ...reading, doubt: isStrange ? about.doubts.strange : "" };
}

async function readDrawing() {
  const { characters, hasUnread, drawing } = await findCharacters(pixels(), (await ready).runFinder, about.labels);
  const texts = [];
  let reading = null;
  for (const character of characters) {
    const sign = SIGNS.find((label) => character.chances[label] > 0.5);
    if (!sign) reading = withSecondOpinion(await classify(character.image.values), character, about);
    texts.push(sign ?? reading.text);
  }
  if (reading && hasUnread) reading.doubt ||= about.doubts.unread;
  if (reading && texts.length > 1) Object.assign(reading, { text: texts.join(""), doubt: "this page is sure of only one character at a time" });
  if (!drawing || (reading && isSure(reading))) return reading;

  // The finder may take a shape that it has never seen for several characters, or for none.
  const whole = await classify(centred(drawing).values);
  return wasTaught(whole, about) ? whole : reading ?? { ...whole, doubt: about.doubts.notADigit };
}

const isSure = ({ doubt, confidence }) => !doubt && confidence >= about.sure;

async function answer() {
  await ready;
  if (isBlank()) return show("", about.digits ? "Draw one character, or open a picture." : "Open a photo, or start the camera.");
  const reading = await (about.digits ? readDrawing() : readPhoto());
  if (!reading) return show("", "I am not sure that there is any writing here.");
  const reason = reading.doubt || `could be ${reading.runnerUp}`;
  const verdict = `(${percent(reading.confidence)})${isSure(reading) ? "" : `, not sure: ${reason}`}`;
  show(reading.text, verdict, isSure(reading), insideOf(reading));
}

function insideOf({ image, outputs, probabilities }) {
  const array = (output, from = 0) => outputs[output] && { shape: outputs[output].dims.slice(from), values: outputs[output].data };
  const first = about.first && {
    ...about.first,
    input: array("first_input", 1),
    kernels: array("first_kernels"),
    biases: array("first_biases"),
    normalised: array("first_normalised", 1),
  };
  const layers = isLive() ? null : about.layers.map((name, number) => ({ name, ...array(`layer${number}`, 1) }));
  const seen = { shape: about.shape, values: image.map((value) => 255 * value) };
  return { image: seen, probabilities, percents: probabilities.map(percent), layers, first };
}

function show(text, verdict, sure, inside) {
  $("answer").textContent = text;
  $("answer").classList.toggle("unsure", !sure);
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
  + `${limit}, and knows only its own ${about.classes.length} classes. Nothing leaves this device.`;
if (!about.digits) {
  document.querySelector("h1").textContent = "Open a photo";
  $("pad").style.pointerEvents = "none";
  $("frame").onclick = () => $("file").click();
}
const answerInTurn = oneAtATime(answer);
offerCamera(!about.digits, answer);
$("pad").addEventListener("change", () => attempt("notice", answerInTurn));
paint();
attempt("notice", answerInTurn);

// "Run the graph": one real session.run, with the fetches and feeds that the student ticks.
import { chosen } from "./answer.js";
import { paintMaps, unpack } from "./arrays.js";
import { asPng, isBlank } from "./drawing.js";
import { $, attempt, element, get, post } from "./tools.js";

const nodes = new Map(); // by name: {box, tick}, and a node's {value} or a placeholder's {field}
let lastWeights = [];

export function showGraph(classes) {
  return attempt("run-error", async () => {
    const graph = await get("/graph");
    nodes.clear();
    $("nodes").replaceChildren(...graph.nodes.flatMap((node, at) => [
      element("div", {}, ...node.feeds.map((feed) => placeholder(feed, classes))),
      fetchable(node, at),
      nodes.get(node.name).value,
    ]));
    showResult({ weights: graph.weights });
  });
}

function labelled(name, shape, verb, checked) {
  const tick = element("input", { type: "checkbox", checked, ariaLabel: `${verb} ${name}` });
  const label = element("label", {}, tick, ` ${name} `, element("small", { textContent: shape === "[]" ? "" : shape }));
  const box = element("div", { className: `node ${verb}` }, label);
  box.dataset.name = name;
  return { box, tick };
}

function placeholder({ name, shape }, classes) {
  const field = {
    x: element("small", { textContent: "your drawing" }),
    y: element("select", { ariaLabel: "The label" }, ...classes.map((one) => new Option(one, one))),
    keep_prob: element("input", { type: "number", value: 1, min: 0, max: 1, step: 0.1, ariaLabel: "The value of keep_prob" }),
  }[name];
  const node = { ...labelled(name, shape, "feed", name !== "y"), field };
  node.box.append(" ", field);
  nodes.set(name, node);
  return node.box;
}

function fetchable({ name, shape }, at) {
  const node = { ...labelled(name, shape, "fetch", name === "prediction"), value: element("div", { className: "value" }) };
  // The loss comes from the scores, not from the prediction above it.
  node.box.classList.toggle("follows", at > 0 && name !== "loss");
  if (name === "loss") node.box.querySelector("small").textContent = "from the scores and y";
  nodes.set(name, node);
  return node.box;
}

async function run() {
  const isTicked = (name) => nodes.get(name)?.tick.checked;
  const parameters = [...nodes].filter(([name, node]) => node.value && isTicked(name)).map(([name]) => ["fetch", name]);
  parameters.push(["digit", chosen.digit]);
  if (isTicked("y")) parameters.push(["label", nodes.get("y").field.value]);
  if (isTicked("keep_prob")) parameters.push(["keep_prob", nodes.get("keep_prob").field.value]);
  try {
    if (isTicked("x") && isBlank()) throw new Error("Draw something to feed first.");
    showResult(await post("/graph/run", parameters, isTicked("x") ? asPng() : null));
  } catch (error) {
    showResult({ failure: error.message });
  }
}

function showResult({ line = "", failure = "", why = "", ran = [], values = {}, changed, weights }) {
  $("run-line").textContent = line;
  $("run-error").textContent = failure;
  const outcome = changed ? `${changed.toLocaleString("en")} weights changed.` : "No weight changed.";
  $("run-said").textContent = ran.length ? `The green nodes ran. ${outcome}` : why;
  for (const [name, { box, value }] of nodes) {
    box.classList.toggle("ran", ran.includes(name));
    value?.replaceChildren(...(Object.hasOwn(values, name) ? shown(values[name]) : []));
  }
  if (!weights) return;
  const before = changed ? ` (before: ${lastWeights.join(", ")})` : "";
  $("weights").textContent = `${weights.name} begins ${weights.values.join(", ")}${before}`;
  lastWeights = weights.values;
}

function shown({ text, array }) {
  if (!array) return [text];
  const canvas = element("canvas", { className: "pixels", role: "img", ariaLabel: text });
  const isRow = array.shape.length < 3;
  const count = array.shape.reduce((a, b) => a * b);
  const maps = unpack(isRow ? { ...array, shape: [1, 1, count] } : array);
  paintMaps(canvas, maps, { across: isRow ? 128 : Math.ceil(maps.shape[2] / 2) });
  return [element("small", { textContent: text }), canvas];
}

$("run").onclick = () => attempt("run-error", run);
$("reset").onclick = () => attempt("run-error", async () => showResult(await post("/graph/reset")));

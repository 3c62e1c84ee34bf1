// "Run the graph": one real session.run, with the fetches and feeds that the student ticks.
import { chosen } from "./answer.js";
import { paintMaps, unpack } from "./arrays.js";
import { asPng, isBlank } from "./drawing.js";
import { $, attempt, element, get, once, post } from "./tools.js";

const nodes = new Map(); // by name: {box, tick}, and a node's {value} or a placeholder's {field}
let shownVersion; // of the model whose graph is on the page

export function showGraph({ classes, version }) {
  if (version === shownVersion) return;
  shownVersion = version;
  attempt("run-error", async () => {
    const graph = await get("/graph").catch((error) => {
      shownVersion = null; // so that it is asked for again
      throw error;
    });
    nodes.clear();
    const headings = ["feed", "fetch", "value"].map((textContent) => element("h2", { textContent }));
    $("nodes").replaceChildren(...headings, ...graph.nodes.flatMap((node, at) => [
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
  markStale("Running…");
  try {
    if (isTicked("x") && isBlank()) throw new Error("Draw something to feed first.");
    showResult(await post("/graph/run", parameters, isTicked("x") ? asPng() : null));
  } catch (error) {
    showResult({ failure: error.message });
  }
  $("graph-result").scrollIntoView({ block: "nearest" });
}

function markStale(why) {
  if (!$("run-line").textContent && why !== "Running…") return;
  $("graph").classList.add("stale");
  $("run-error").textContent = "";
  $("run-said").textContent = why;
}

function showResult({ line = "", failure = "", unfed, said = "", ran = [], values = {}, weights }) {
  $("graph").classList.remove("stale");
  $("run-line").textContent = line;
  $("run-error").textContent = failure;
  $("run-said").textContent = said;
  for (const [name, node] of nodes) {
    node.box.classList.toggle("ran", ran.includes(name));
    node.box.classList.toggle("unfed", name === unfed);
    const value = Object.hasOwn(values, name) ? values[name] : null;
    node.value?.replaceChildren(...(value ? shown(value, node.last) : []));
    node.last = value?.text ?? node.last;
  }
  if (weights) $("weights").textContent = weights;
}

function shown({ text, array, kept, note }, last) {
  const parts = [element("span", { textContent: text })];
  if (last) parts.push(element("small", { className: "last", textContent: `last time: ${last}` }));
  if (note) parts.push(element("small", { textContent: note }));
  if (!array) return parts;
  const canvas = element("canvas", { className: "pixels", role: "img", ariaLabel: text });
  const isRow = array.shape.length < 3;
  const asMaps = (one) => unpack(isRow ? { ...one, shape: [1, 1, one.shape.reduce((a, b) => a * b)] } : one);
  const maps = asMaps(array);
  paintMaps(canvas, maps, { across: isRow ? 128 : Math.ceil(maps.shape[2] / 2), kept: kept && asMaps(kept) });
  return [...parts, canvas];
}

$("run").onclick = once("run-error", run);
$("reset").onclick = once("run-error", async () => showResult(await post("/graph/reset")));
$("nodes").onchange = () => markStale("You have changed what is fed or fetched. Press Run again.");
$("pad").addEventListener("choice", () => markStale("You have picked another digit. Press Run again."));
$("pad").addEventListener("change", () => markStale("The drawing has changed. Press Run again."));

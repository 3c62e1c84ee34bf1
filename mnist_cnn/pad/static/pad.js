// The page as a whole: its tabs, the choice of model, and keeping up with the server.
import { askAgain, wasUnheard } from "./answer.js";
import { recall } from "./drawing.js";
import { showGraph } from "./graph.js";
import { isRunning, showRun } from "./learn.js";
import { showLesson, showTeaching } from "./teach.js";
import { $, attempt, busy, get, post } from "./tools.js";

const PAUSE = 700; // milliseconds between questions to the server
const tabs = [...document.querySelectorAll("[role=tab]")];
let model = {};
let graphVersion;

function showModel(described) {
  const isNew = described.version !== model.version;
  model = described;
  $("model").textContent = `Using ${model.name}.`;
  $("models").replaceChildren(...model.models.map((name) => new Option(name, name, false, name === model.chosen)));
  if (!isNew) return;
  askAgain(model.classes);
  showTab(sessionStorage.tab ?? "inside");
}

function showTab(id) {
  sessionStorage.tab = id;
  for (const tab of tabs) {
    const panel = $(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== id;
    tab.ariaSelected = String(!panel.hidden);
  }
  if (id === "teach") showTeaching(model.classes ?? []);
  if (id === "graph" && graphVersion !== model.version) {
    graphVersion = model.version;
    showGraph(model.classes);
  }
}

async function keepUp() {
  try {
    const [wasRunning, { version, run }] = [isRunning(), await get("/state")];
    showRun(run);
    showLesson(run);
    if (version !== model.version || wasRunning !== isRunning()) showModel(await get("/model"));
    if (wasUnheard) askAgain();
  } catch (error) {
    if (isRunning()) $("progress").textContent = error.message;
  }
  setTimeout(keepUp, PAUSE);
}

tabs.forEach((tab, at) => {
  tab.onclick = () => showTab(tab.getAttribute("aria-controls"));
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) tabs.at((at + step) % tabs.length).focus();
  };
});
$("models").onchange = () => attempt("notice", async () => {
  const name = $("models").value;
  $("models").value = model.chosen; // until the new one has loaded
  showModel(await post("/model", { name }));
});
window.onfocus = () => get("/model").then(showModel, () => {}); // train.py may have saved another

busy(async () => {
  await recall().catch(() => {});
  await keepUp();
});

// The page as a whole: its tabs, the choice of model, and keeping up with the server.
import { answerNow, askAgain, chosen, wasUnheard } from "./answer.js";
import { offerCamera } from "./camera.js";
import { recall } from "./keeping.js";
import { showGraph } from "./graph.js";
import { isRunning, showRecipes, showRun } from "./learn.js";
import { showLesson, showTeaching } from "./teach.js";
import { $, attempt, busy, get, post, setText } from "./tools.js";

const PAUSE = 700; // milliseconds between questions to the server
const tabs = [...document.querySelectorAll("[role=tab]")];
let model = {};
let wasSilent = false;

function showModel(described) {
  const isNew = described.version !== model.version;
  model = described;
  $("model").textContent = `Using ${model.name}.`;
  $("models").replaceChildren(...Object.entries(model.models).map(([name, text]) => new Option(text, name, false, name === model.chosen)));
  showRecipes(model.recipes);
  if (!isNew) return;
  document.querySelector("h1").textContent = model.digits ? "Draw a digit, or a whole number" : "Open a photo, or start the camera";
  offerCamera(!model.digits, answerNow);
  askAgain(model.classes);
  showTab(sessionStorage.tab ?? "inside");
}

function showTab(id) {
  sessionStorage.tab = id;
  for (const tab of tabs) {
    const panel = $(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== id;
    tab.setAttribute("aria-selected", !panel.hidden);
  }
  if (id === "teach") showTeaching(model.classes ?? []);
  if (id === "graph" && model.version) showGraph(model);
}

function clearErrors(...ids) {
  for (const id of ids) $(id).textContent = "";
}

async function keepUp() {
  try {
    const [wasRunning, { version, notice, run, lesson }] = [isRunning(), await get("/state", { drawing: chosen.drawing })];
    if (wasSilent) clearErrors("notice", "run-error", "learn-error", "teach-error");
    wasSilent = false;
    setText("model-notice", notice);
    showRun(run);
    showLesson(run, lesson);
    if (version !== model.version || wasRunning !== isRunning()) showModel(await get("/model"));
    if (wasUnheard) askAgain();
    if (!$("graph").hidden) showGraph(model);
  } catch (error) {
    wasSilent = true;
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
$("pad").addEventListener("change", () => clearErrors("run-error", "teach-error"));
window.onfocus = () => get("/model").then(showModel, () => {}); // train.py may have saved another

busy(async () => {
  await recall().catch(() => {});
  await keepUp();
});

// "Watch it learn": the controls of a run, its curves, and its first kernels.
import { paintMaps, unpack } from "./arrays.js";
import { $, attempt, once, post, setText, shape } from "./tools.js";

const PLOT = { left: 44, right: 292, top: 10, bottom: 140 };
const HIGH_LOSS = 10; // with a higher one, the axis is logarithmic
const form = $("settings");
let phase = "none";
let recipes = {};
let shownRun; // whose settings are in the form
let isEdited = false; // since that run ended
export const isRunning = () => !["none", "finished", "stopped", "failed"].includes(phase);

export function showRecipes(described) {
  const isFirst = !Object.keys(recipes).length;
  recipes = described;
  if (isFirst && !shownRun) fillForm(recipes[form.elements.recipe.value]);
}

function fillForm(values) {
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
}

export function showRun(run) {
  phase = run?.phase ?? "none";
  const isUnfinished = isRunning() || phase === "stopped";
  if (run && !run.teaching && run.folder !== shownRun) {
    [shownRun, isEdited] = [run.folder, false];
    fillForm(run.settings);
  }
  for (const field of form.elements) field.disabled = isUnfinished;
  $("start").textContent = phase === "paused" || phase === "stopped" ? "Go on" : "Start";
  $("start").disabled = isRunning() && phase !== "paused";
  $("pause").disabled = phase !== "training";
  $("step").disabled = phase === "starting" || phase === "testing" || Boolean(run && !isUnfinished && !isEdited);
  $("stop").disabled = !isRunning() || phase === "testing";
  $("forget").hidden = !run || isRunning();
  $("watching").hidden = !run;
  $("progress").classList.toggle("trouble", Boolean(run?.advice));
  setText("progress", run ? progress(run) : "");
  setText("advice", run?.advice ?? "");
  const reading = run?.reading ? `It reads your drawing as ${run.reading}` : "Draw a digit, and see when it is first read rightly.";
  setText("reading", isRunning() ? reading : "");
  if (!run) return;

  setText("command", run.command);
  setText("learn-said", run.said.join("\n"));
  setText("predict-command", run.predict);
  $("use").hidden = phase !== "finished";
  $("use").disabled = run.is_in_use;
  setText("use", run.is_in_use ? "This model is in use" : "Use this model");
  plot($("loss"), run, "loss", lossAxis(run.curves));
  plot($("accuracy"), run, "accuracy", { ticks: [0, 0.5, 1], share: (v) => v, label: (v) => `${100 * v}%` });
  if (run.kernels) paintMaps($("kernels"), unpack(run.kernels), { across: 16, power: 1, gap: [28, 36, 48] });
}

export function progress({ phase, last, steps }) {
  const state = phase[0].toUpperCase() + phase.slice(1);
  if (!last) return state;
  const batch = `loss ${last.loss?.toFixed(3) ?? "too large to show"}, ${Math.round(100 * last.accuracy)}% of its batch right`;
  return `${state}: step ${last.step.toLocaleString("en")} of ${steps.toLocaleString("en")}, ${batch}`;
}

// `share` says how far up the axis a value is, from 0 to 1.
function lossAxis(curves) {
  const highest = Math.max(0.1, ...curves.map((point) => point.loss ?? 0));
  if (highest <= HIGH_LOSS) return { ticks: [0, highest / 2, highest], share: (v) => v / highest, label: (v) => v.toFixed(1) };
  const top = Math.ceil(Math.log10(highest));
  const powers = [-1, Math.round((top - 1) / 2), top];
  const label = (v) => (v < 1e5 ? v.toLocaleString("en") : v.toExponential(0));
  return { ticks: powers.map((power) => 10 ** power), share: (v) => Math.max(Math.log10(v) + 1, 0) / (top + 1), label };
}

// The axis of steps grows with the run, so that the first few steps can be told apart.
function plot(svg, { curves, held_out: heldOut, steps, advice }, name, { ticks, share, label }) {
  const width = Math.min(steps, Math.max(10, 2 ** Math.ceil(Math.log2(curves.at(-1)?.step ?? 1))));
  const x = (step) => PLOT.left + (PLOT.right - PLOT.left) * (step / width);
  const y = (value) => PLOT.bottom - (PLOT.bottom - PLOT.top) * (value === null ? 1 : Math.min(share(value), 1));
  const dots = (points, field, kind, r) => points.map((point) => shape("circle", { class: kind, cx: x(point.step), cy: y(point[field]), r }));
  svg.classList.toggle("failed", Boolean(advice));
  svg.replaceChildren(
    shape("path", { class: "axis", d: `M${PLOT.left} ${PLOT.top}V${PLOT.bottom}H${PLOT.right}` }),
    ...ticks.map((v) => shape("text", { x: PLOT.left - 4, y: y(v) + 4, "text-anchor": "end" }, label(v))),
    shape("text", { x: PLOT.right, y: PLOT.bottom + 15, "text-anchor": "end" }, `step ${width.toLocaleString("en")}`),
    shape("polyline", { class: "training", points: curves.map((point) => `${x(point.step)},${y(point[name])}`).join(" ") }),
    ...dots(curves.length <= 32 ? curves : [], name, "batch", 2),
    ...dots(heldOut, `held_out_${name}`, "held-out", 3),
  );
}

const send = async (action, parameters) => showRun((await post(`/run/${action}`, parameters)).run);
const isNew = () => !isRunning() && phase !== "stopped";
const settings = () => Object.fromEntries(new FormData(form));

form.onsubmit = (event) => event.preventDefault();
form.addEventListener("keydown", ({ key }) => key === "Enter" && $("start").click());
form.oninput = () => {
  isEdited = true;
  $("step").disabled = false;
  $("learn-error").textContent = "";
};
form.elements.recipe.onchange = () => fillForm(recipes[form.elements.recipe.value]);
$("start").onclick = once("learn-error", () => (isNew() ? send("start", settings()) : send("resume")));
$("step").onclick = () => attempt("learn-error", () => (isNew() ? send("start", { ...settings(), paused: 1 }) : send("step")));
for (const action of ["pause", "stop", "use", "forget"]) $(action).onclick = once("learn-error", () => send(action));

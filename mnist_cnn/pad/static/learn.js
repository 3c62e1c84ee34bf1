// "Watch it learn": the controls of a run, its curves, and its first kernels.
import { paintMaps, unpack } from "./arrays.js";
import { isBlank } from "./drawing.js";
import { $, attempt, post, shape } from "./tools.js";

const PLOT = { left: 38, right: 292, top: 10, bottom: 140 };
let phase = "none";
export const isRunning = () => !["none", "finished", "stopped", "failed"].includes(phase);

export function showRun(run) {
  phase = run?.phase ?? "none";
  $("start").textContent = phase === "paused" ? "Go on" : "Start";
  $("start").disabled = isRunning() && phase !== "paused";
  $("pause").disabled = phase !== "training";
  $("step").disabled = phase === "starting" || phase === "testing";
  $("stop").disabled = !isRunning() || phase === "testing";
  $("watching").hidden = !run;
  $("progress").textContent = run ? progress(run) : "";
  if (!run) return;

  setText("command", run.command);
  setText("learn-said", run.said.join("\n"));
  const reading = run.reading && !isBlank() ? `It reads your drawing as ${run.reading}` : "";
  $("reading").textContent = isRunning() ? reading || "Draw a digit, and see when it is first read rightly." : "";
  plot($("loss"), run, "loss", Math.max(0.1, ...run.curves.map((point) => point.loss)), (v) => v.toFixed(1));
  plot($("accuracy"), run, "accuracy", 1, (v) => `${100 * v}%`);
  if (run.kernels) paintMaps($("kernels"), unpack(run.kernels), { across: 16, power: 1, gap: [28, 36, 48] });
}

export function progress({ phase, last, steps }) {
  const state = phase[0].toUpperCase() + phase.slice(1);
  if (!last) return state;
  const batch = `loss ${last.loss.toFixed(3)}, ${Math.round(100 * last.accuracy)}% of its batch right`;
  return `${state}: step ${last.step.toLocaleString("en")} of ${steps.toLocaleString("en")}, ${batch}`;
}

// Writing the same text again would undo a selection, and make a screen reader repeat it.
export function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function plot(svg, { curves, steps }, name, highest, label) {
  const x = (step) => PLOT.left + (PLOT.right - PLOT.left) * (step / steps);
  const y = (value) => PLOT.bottom - (PLOT.bottom - PLOT.top) * Math.min(value / highest, 1);
  const heldOut = curves.filter((point) => point[`held_out_${name}`] !== null);
  svg.replaceChildren(
    shape("path", { class: "axis", d: `M${PLOT.left} ${PLOT.top}V${PLOT.bottom}H${PLOT.right}` }),
    ...[0, highest / 2, highest].map((v) => shape("text", { x: PLOT.left - 4, y: y(v) + 4, "text-anchor": "end" }, label(v))),
    shape("text", { x: PLOT.right, y: PLOT.bottom + 15, "text-anchor": "end" }, `step ${steps.toLocaleString("en")}`),
    shape("polyline", { class: "training", points: curves.map((point) => `${x(point.step)},${y(point[name])}`).join(" ") }),
    ...heldOut.map((point) => shape("circle", { cx: x(point.step), cy: y(point[`held_out_${name}`]), r: 3 })),
  );
}

function send(action, parameters) {
  attempt("learn-error", async () => showRun((await post(`/run/${action}`, parameters)).run));
}

const settings = () => Object.fromEntries(new FormData($("settings")));
$("settings").onsubmit = (event) => event.preventDefault();
$("start").onclick = () => (isRunning() ? send("resume") : send("start", settings()));
$("step").onclick = () => (isRunning() ? send("step") : send("start", { ...settings(), paused: 1 }));
$("pause").onclick = () => send("pause");
$("stop").onclick = () => send("stop");

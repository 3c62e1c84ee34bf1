// "Teach it": keeping corrected drawings, and training on them.
import { chosen } from "./answer.js";
import { asPng, isBlank } from "./drawing.js";
import { isRunning, progress, setText, showRun } from "./learn.js";
import { $, attempt, element, get, post } from "./tools.js";

export function showTeaching(classes) {
  $("labels").replaceChildren(...classes.map((label) => element("button", { textContent: label, onclick: () => keep(label) })));
  return attempt("teach-error", async () => showExamples(await get("/examples")));
}

export function showLesson(run) {
  $("train").disabled = isRunning();
  if (!run?.teaching) return setText("teach-said", isRunning() ? "Another training is running." : "");
  const ending = run.phase === "finished" ? ["The pad has switched to the new model.", run.command] : [];
  setText("teach-said", [...(isRunning() ? [progress(run)] : []), ...run.said, ...ending].join("\n"));
}

function keep(label) {
  attempt("teach-error", async () => {
    if (isBlank()) throw new Error("Draw something first.");
    const isWhole = $("whole").checked && !$("whole-choice").hidden;
    showExamples(await post("/examples/add", isWhole ? { label } : { label, digit: chosen.digit }, asPng()));
  });
}

function showExamples({ folder, names }) {
  $("folder").textContent = `${names.length} in ${folder}. About twenty of a new shape are enough.`;
  $("examples").replaceChildren(...names.map((name) => {
    const [label] = name.split("/");
    const onclick = () => attempt("teach-error", async () => {
      showExamples(await post("/examples/remove", { name }));
      $("train").focus();
    });
    return element("figure", {},
      element("img", { src: `/example?${new URLSearchParams({ name })}`, alt: `An example of ${label}`, loading: "lazy" }),
      element("button", { textContent: `${label} ✕`, ariaLabel: `Remove this ${label}`, onclick }));
  }));
}

$("train").onclick = () => attempt("teach-error", async () => {
  const { run } = await post("/examples/teach");
  showRun(run);
  showLesson(run);
});

// "Teach it": keeping corrected drawings, and training on them.
import { chosen } from "./answer.js";
import { asPng, isBlank, isLive } from "./drawing.js";
import { isRunning, progress, showRun } from "./learn.js";
import { $, attempt, element, get, once, oneAtATime, post, request, setText } from "./tools.js";

const part = () => ($("whole").checked ? {} : { digit: chosen.digit });

export function showTeaching(classes) {
  $("labels").replaceChildren(...classes.map((label) => element("button", { textContent: label, onclick: () => keep(label) })));
  showPreview();
  return attempt("teach-error", async () => showExamples(await get("/examples")));
}

// `said` is what the server has to say when no training was needed.
export function showLesson(run, said) {
  $("train").disabled = isRunning();
  $("use-taught").hidden = !(run?.teaching && run.phase === "finished" && !run.is_in_use) || Boolean(said);
  if (said || !run?.teaching) return setText("teach-said", isRunning() ? "Another training is running." : said);
  const ending = run.is_in_use ? ["The pad has switched to the new model.", run.predict] : [];
  setText("teach-said", [...(isRunning() ? [progress(run)] : []), ...run.said, ...ending].join("\n"));
}

const showPreview = oneAtATime(async () => {
  if ($("teach").hidden) return;
  const asking = isBlank() || isLive() ? null : request("/examples/preview", part(), { method: "POST", body: asPng() });
  const reply = await asking?.catch(() => null);
  $("preview").hidden = !reply;
  if (!reply) return;
  const bitmap = await createImageBitmap(await reply.blob());
  Object.assign($("stored"), { width: bitmap.width, height: bitmap.height }).getContext("2d").drawImage(bitmap, 0, 0);
});

function keep(label) {
  attempt("teach-error", async () => {
    if (isBlank()) throw new Error("Draw or open something first.");
    showExamples(await post("/examples/add", { label, ...part() }, asPng()));
  });
}

function showExamples({ folder, names, removed }) {
  $("folder").textContent = `${names.length} in ${folder}. About twenty of a new shape are enough.`;
  $("put-back").hidden = !removed;
  $("examples").replaceChildren(...names.map((name) => {
    const [label] = name.split("/");
    const onclick = once("teach-error", async () => {
      showExamples(await post("/examples/remove", { name }));
      $("put-back").focus();
    });
    return element("figure", {},
      element("img", { src: `/example?${new URLSearchParams({ name })}`, alt: `An example of ${label}`, loading: "lazy" }),
      element("button", { textContent: `${label} ✕`, ariaLabel: `Remove this ${label}`, onclick }));
  }));
}

$("train").onclick = once("teach-error", async () => {
  const reply = await post("/examples/teach");
  showRun(reply.run);
  showLesson(reply.run, reply.lesson);
});
$("use-taught").onclick = once("teach-error", () => post("/run/use"));
$("put-back").onclick = once("teach-error", async () => showExamples(await post("/examples/put-back")));
$("whole").onchange = showPreview;
$("pad").addEventListener("answer", () => (isLive() ? ($("preview").hidden = true) : showPreview()));

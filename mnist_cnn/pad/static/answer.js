// Asking the server about the drawing after every change, and showing what it read.
import { asPng, isBlank, isLive, visible } from "./drawing.js";
import { showInside } from "./inside.js";
import { $, element, oneAtATime, post, shape } from "./tools.js";

const STALE_AFTER = 1000; // milliseconds
const MOST_LINES = 3; // more are only listed below the pad
export const chosen = { digit: 0, onPurpose: false, drawing: "" };
export let wasUnheard = false;
let classes = [];
export const answerNow = async () => show(await ask());
const keepAsking = oneAtATime(answerNow);

export function askAgain(newClasses = classes) {
  classes = newClasses;
  keepAsking();
}

async function ask() {
  wasUnheard = false;
  if (isBlank()) {
    Object.assign(chosen, { digit: 0, onPurpose: false });
    return { verdict: "Draw, or drop or paste a picture." };
  }
  const stale = setTimeout(() => {
    $("answer").textContent = "";
    $("verdict").textContent = "Reading…";
  }, STALE_AFTER);
  try {
    const switches = { live: isLive(), more_pages: visible().under.hasMorePages };
    const given = Object.entries(switches).filter(([, isOn]) => isOn);
    return await post("/predict", [["inside", chosen.digit], ...given], asPng());
  } catch (error) {
    wasUnheard = error.isSilence;
    return { verdict: error.message };
  } finally {
    clearTimeout(stale);
  }
}

function show({ text = "", sure, verdict, lines = [], digits = [], inside, drawing = "" }) {
  chosen.drawing = drawing;
  $("answer").textContent = lines.length > MOST_LINES ? `${lines.length} lines` : text;
  $("answer").classList.toggle("unsure", !sure);
  $("answer").classList.toggle("long", text.length > 6 || lines.length > 1);
  $("answer").classList.toggle("tall", lines.length === MOST_LINES);
  $("verdict").textContent = verdict;
  $("lines").replaceChildren(...(lines.length > 1 ? lines : []).map((line) =>
    element("li", { className: line.sure ? "" : "unsure" }, element("b", { textContent: line.text }), ` ${line.verdict}`)));

  const several = digits.length > 1 ? digits : [];
  showBoxes(several, lines.length > 1 ? lines : [], inside?.index);
  showDigits(several, inside?.index);
  $("whole-choice").hidden = !several.length;
  $("whole").checked = !chosen.onPurpose || !several.length;
  showInside(inside, classes);
  $("pad").dispatchEvent(new Event("answer"));
}

function showBoxes(digits, lines, index) {
  const { width, height } = $("pad");
  const outline = ([left, top, right, bottom], kind, margin) =>
    shape("rect", { x: left - margin, y: top - margin, width: right - left + 2 * margin, height: bottom - top + 2 * margin, class: kind });
  $("boxes").setAttribute("viewBox", `0 0 ${width} ${height}`);
  $("boxes").replaceChildren(
    ...digits.map((digit, at) => outline(digit.box, at === index ? "chosen" : "", width / 200)),
    ...lines.map((line) => outline(line.box, line.sure ? "" : "unsure", width / 80)),
  );
}

function showDigits(digits, index) {
  const hadFocus = $("digits").contains(document.activeElement);
  $("digits").replaceChildren(...digits.map((digit, at) => element("button", {
    textContent: digit.text,
    ariaPressed: String(at === index),
    tabIndex: digits.length < 12 || at === index ? 0 : -1,
    onclick: () => choose(at),
    onkeydown: ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) choose((at + step + digits.length) % digits.length);
    },
  })));
  if (hadFocus) $("digits").children[index]?.focus();
}

function choose(digit) {
  if (digit !== chosen.digit) $("pad").dispatchEvent(new Event("choice"));
  Object.assign(chosen, { digit, onPurpose: true });
  askAgain();
}

$("pad").addEventListener("change", () => {
  chosen.onPurpose = false;
  askAgain();
});

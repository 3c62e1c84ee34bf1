// How sure the exported page may be of a drawing, as mnist_cnn/reading/characters.py decides it.
import { at, plane } from "./planes.js";

const [LIKE_A_DIGIT, FINDERS_WEIGHT] = [0.5, 0.08];
const [BLUR, ALIKE] = [1.3, 0.85]; // as in handwriting/likeness.py
const DIGITS = [..."0123456789"];

// The finder may lower the confidence, or doubt that this is a digit. It changes no answer.
export function withSecondOpinion(reading, { chances, presence }, about) {
  const { text, probabilities, confidence } = reading;
  if (wasTaught(reading, about)) return reading;
  if (!DIGITS.includes(text)) return { ...reading, doubt: about.added.includes(text) ? about.doubts.notADigit : "" };
  const both = about.classes.map((name, i) => (DIGITS.includes(name) ? chances[name] : 0) * probabilities[i] + 1e-12);
  const agreement = Math.min(both[about.classes.indexOf(text)] / both.reduce((a, b) => a + b), chances[text] ** FINDERS_WEIGHT);
  const chanceOfDigit = DIGITS.reduce((total, name) => total + chances[name], 0);
  return {
    ...reading,
    confidence: Math.min(confidence, agreement * chanceOfDigit * presence),
    doubt: chanceOfDigit > LIKE_A_DIGIT ? "" : about.doubts.notADigit,
  };
}

// Whether it looks like one of the drawings that the model was taught.
export function wasTaught({ text, image }, about) {
  if (!Object.hasOwn(about.taught, text)) return false;
  const whole = { width: 28, height: 28, values: image };
  const blurred = plane(14, 14, (x, y) => {
    const weighted = plane(11, 11, (u, v) =>
      at(whole, 2 * x + u - 5, 2 * y + v - 5) * Math.exp(-((u - 5) ** 2 + (v - 5) ** 2) / (2 * BLUR ** 2)));
    return weighted.values.reduce((a, b) => a + b);
  });
  const levels = (thumbnail) => [...thumbnail].map((level) => parseInt(level, 16));
  return about.taught[text].some((thumbnail) => correlation([...blurred.values], levels(thumbnail)) > ALIKE);
}

function correlation(first, second) {
  const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
  const [a, b] = [first, second].map((values) => {
    const mean = values.reduce((x, y) => x + y) / values.length;
    return values.map((value) => value - mean);
  });
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

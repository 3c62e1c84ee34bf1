// The finder in the exported page. It is mnist_cnn/finder/ in short: the same network on an image
// pyramid, of which the best level is read. Whatever that level leaves unexplained raises a doubt.
import { at, boxAround, centred, cropped, largest, plane, scaled } from "./planes.js";

const [STRIDE, BEST_SIZE, GOOD_SIZES, SIZE_TOLERANCE] = [4, 30, [19, 52], 0.6]; // pixels in a view
const [STEP, MOST_PIXELS, MOST_ENLARGED] = [1.6, 130_000, 4];
const [MAYBE, WORTH_A_DOUBT, LIKELY, FULL_PEAK] = [0.12, 0.25, 0.5, 0.7];
const FAINT_INK = 0.15;
const NOTICEABLE = 0.04; // how much ink differs from a plain background
const PLAIN_SHARE = 0.7; // of the picture's edge that must have the paper's colour. A stroke may touch it
const SPECK = 0.15; // of the writing's size
const SOFT_EDGE = 3; // pixels in a view

// Returns the characters from left to right, whether anything else was seen, and a drawing's own ink.
export async function findCharacters(picture, runFinder, labels) {
  const grey = toGrey(picture);
  const { paper, isPlain } = paperOf(grey);
  const whole = { left: 0, top: 0, right: grey.width, bottom: grey.height };
  const content = isPlain ? boxAround(grey, (value) => Math.abs(value - paper) > NOTICEABLE) : whole;
  if (!content) return { characters: [] };
  const inside = cropped(grey, content);
  const drawing = isPlain ? inkOf(inside, paper) : null;

  const largestScale = Math.min(MOST_ENLARGED, Math.sqrt(MOST_PIXELS / (inside.width * inside.height)));
  const levels = [];
  let scale = Math.min(BEST_SIZE / inside.height, largestScale);
  do {
    const view = viewOf(inside, scale, paper);
    const level = { view, found: decode(await runFinder(view), view, labels) };
    if (drawing && readsEverything(level, drawing)) return resultOf(level, false, drawing);
    levels.push(level);
    scale *= STEP;
  } while (scale <= Math.min(largestScale, STEP));

  const bestScore = ({ found }) => Math.max(0, ...found.map(score));
  const best = levels.reduce((a, b) => (bestScore(b) > bestScore(a) ? b : a));
  const hasRival = levels.some(({ found }) => found.some((other) => isRival(other, best.found)));
  return resultOf(best, isPlain || hasRival, drawing);
}

function resultOf({ found }, hasUnread, drawing) {
  const characters = found.filter(({ ink }) => ink).sort((a, b) => a.x - b.x);
  return {
    characters: characters.map((character) => ({ ...character, image: centred(cropped(character.ink, character.box)) })),
    hasUnread: hasUnread || characters.length < found.length,
    drawing,
  };
}

// Half of it comes from the darkest colour, so that a yellow pen shows. On a dark paper, from the lightest.
function toGrey({ width, height, data }) {
  const extreme = data[0] + data[1] + data[2] < 150 ? Math.max : Math.min;
  return plane(width, height, (x, y) => {
    const i = 4 * (y * width + x);
    const brightness = 0.299 * data[i] + 0.587 * data[i + 1] + 0.114 * data[i + 2];
    return (brightness + extreme(data[i], data[i + 1], data[i + 2])) / 510;
  });
}

function paperOf(grey) {
  const edge = [];
  for (let x = 0; x < grey.width; x++) edge.push(at(grey, x, 0), at(grey, x, grey.height - 1));
  for (let y = 0; y < grey.height; y++) edge.push(at(grey, 0, y), at(grey, grey.width - 1, y));
  const paper = Float32Array.from(edge).sort()[edge.length >> 1];
  const alike = edge.filter((value) => Math.abs(value - paper) < NOTICEABLE / 8);
  return { paper, isPlain: alike.length > PLAIN_SHARE * edge.length };
}

function inkOf(grey, paper) {
  const ink = { ...grey, values: grey.values.map((value) => Math.abs(value - paper)) };
  const darkest = largest(ink);
  return { ...ink, values: ink.values.map((value) => value / darkest) };
}

// In the middle of enough blank paper that the network can halve its sides four times.
function viewOf(grey, scale, paper) {
  const small = scaled(grey, scale);
  const padded = (side) => Math.max(16 * Math.ceil(side / 16 + 1), 48);
  const height = padded(small.height);
  const width = padded(height > 64 ? Math.max(small.width, 110) : small.width);
  const [left, top] = [(width - small.width) >> 1, (height - small.height) >> 1];
  return { ...plane(width, height, (x, y) => at(small, x - left, y - top, paper)), left, top, scale };
}

// The peaks of the heat map. Each likely one gets the clean ink that points at it.
function decode(maps, view, labels) {
  const [columns, rows] = [view.width / STRIDE, view.height / STRIDE];
  const found = [];
  for (const channel of [0, 1]) {
    const heat = plane(columns, rows, (x, y) => maps.centres[2 * (y * columns + x) + channel]);
    heat.values.forEach((value, cell) => {
      if (value < MAYBE / 4) return;
      const [column, row] = [cell % columns, Math.floor(cell / columns)];
      const around = plane(3, 3, (x, y) => at(heat, column + x - 1, row + y - 1));
      if (value < largest(around)) return;
      const odds = maps.labels.slice(cell * labels.length, (cell + 1) * labels.length).map(Math.exp);
      const total = odds.reduce((a, b) => a + b);
      const something = total - odds.at(-1); // the last label is "nothing"
      const strength = Math.min(around.values.reduce((a, b) => a + b) / FULL_PEAK, 1);
      const presence = (strength * something) / total;
      const chances = Object.fromEntries(labels.slice(0, -1).map((label, i) => [label, odds[i] / something]));
      const [x, y] = [STRIDE * (column + 0.5), STRIDE * (row + 0.5)];
      if (presence > MAYBE) found.push({ x, y, view, presence, chances, size: maps.size[cell] });
    });
  }
  const likely = found.filter(({ presence }) => presence > LIKELY);
  const owners = plane(view.width, view.height, (x, y) => {
    if (maps.ink[y * view.width + x] < FAINT_INK) return -1;
    const i = 2 * ((y >> 1) * (view.width / 2) + (x >> 1));
    const [voteX, voteY] = [x + STRIDE * maps.offsets[i], y + STRIDE * maps.offsets[i + 1]];
    const distances = likely.map((peak) => Math.hypot(peak.x - voteX, peak.y - voteY));
    return distances.indexOf(Math.min(...distances, 9));
  });
  likely.forEach((peak, number) => {
    const ink = { ...owners, values: owners.values.map((owner, i) => (owner === number ? maps.ink[i] : 0)) };
    const box = boxAround(ink, (value) => value > LIKELY);
    if (box) Object.assign(peak, { ink, box });
  });
  return found;
}

// Whether the writing has a good size here, and every mark of the drawing lies on its clean ink.
function readsEverything({ view, found }, drawing) {
  if (!found.length || found.some(({ size }) => size < GOOD_SIZES[0] || size > GOOD_SIZES[1])) return false;
  const inks = found.filter(({ ink }) => ink).map(({ ink }) => ink);
  const isCovered = plane(view.width, view.height, (x, y) => {
    const near = plane(2 * SOFT_EDGE + 1, 2 * SOFT_EDGE + 1, (u, v) =>
      inks.some((ink) => at(ink, x + u - SOFT_EDGE, y + v - SOFT_EDGE) > 0.25));
    return largest(near);
  });
  const inView = (place, margin) => Math.floor(place * view.scale) + margin;
  return !boxAround(drawing, (value, x, y) => value > 0.1 && !at(isCovered, inView(x, view.left), inView(y, view.top)));
}

// As in suppression.py: a clear finding of about the best size is trusted the most.
function score({ presence, chances, size, view }) {
  const clarity = presence * Math.sqrt(Math.max(...Object.values(chances)));
  const bell = Math.exp(-((Math.log(size / BEST_SIZE) / SIZE_TOLERANCE) ** 2) / 2);
  return clarity * bell * (size / view.scale) ** 0.15;
}

// Whether another finding may be writing that the chosen ones do not stand for.
function isRival(other, chosen) {
  const inPicture = ({ x, y, size, view }) => ({ x: (x - view.left) / view.scale, y: (y - view.top) / view.scale, size: size / view.scale });
  if (chosen.includes(other) || other.presence < WORTH_A_DOUBT) return false;
  const rival = inPicture(other);
  return chosen.map(inPicture).every(({ x, y, size }) => {
    const isTheSame = Math.hypot(rival.x - x, rival.y - y) < size / 4 && rival.size > size / 1.6 && rival.size < size * 1.6;
    const isASpeck = rival.size < SPECK * size;
    return !isTheSame && !isASpeck;
  });
}

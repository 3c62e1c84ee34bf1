// From a picture to the network's input, as mnist_cnn/handwriting/ does it. A test compares the two.
// A "plane" is {width, height, values}, with one number for each pixel.
const LONGEST_SIDE = 600;
const PAPER_SIDE = 128; // pixels. The paper is smooth, so a small copy shows it, and far sooner
const [DARK_PAPER, WIDEST_STROKE, FAINTEST, PALEST_PEN] = [0.2, 0.35, 0.06, 0.36];
const [SPECK, NARROWEST_GAP, AT_THE_EDGE] = [0.2, 0.12, 0.05];
const [THINNEST, USUAL, CANVAS] = [0.075, 0.12, 80];

function plane(width, height, valueAt) {
  const values = new Float32Array(width * height);
  for (let y = 0, i = 0; y < height; y++) for (let x = 0; x < width; x++) values[i++] = valueAt(x, y);
  return { width, height, values };
}

const at = ({ width, height, values }, x, y) => (x >= 0 && y >= 0 && x < width && y < height ? values[y * width + x] : 0);
const changed = (from, change) => plane(from.width, from.height, (x, y) => change(from.values[y * from.width + x], y * from.width + x));
const sum = ({ values }) => values.reduce((a, b) => a + b, 0);
const largest = ({ values }) => values.reduce((a, b) => Math.max(a, b), 0);
const quantile = (values, share) => Float32Array.from(values).sort()[Math.floor(share * values.length)];

// Each new pixel is a weighted mean of those around it, with weights that fall off in a straight line.
export function resized(from, width, height) {
  const pass = (source, length) => {
    const step = source.width / length;
    const reach = Math.max(step, 1);
    return plane(source.height, length, (y, x) => { // transposed, so that the second pass goes down
      const middle = (x + 0.5) * step;
      let [total, weights] = [0, 0];
      for (let i = Math.max(0, Math.floor(middle - reach)); i < Math.min(source.width, middle + reach); i++) {
        const weight = Math.max(0, 1 - Math.abs(i + 0.5 - middle) / reach);
        total += weight * source.values[y * source.width + i];
        weights += weight;
      }
      return total / weights;
    });
  };
  return pass(pass(from, width), height);
}

function scaled(from, longest) {
  const scale = longest / Math.max(from.width, from.height);
  return resized(from, Math.max(1, Math.round(from.width * scale)), Math.max(1, Math.round(from.height * scale)));
}

// Each pixel becomes the `choose` of a square around it. Each round reaches twice as far as the last.
function spread(from, reach, choose) {
  const { width, height } = from;
  for (let step = 1; reach > 0; reach -= step, step *= 2) {
    const shift = Math.min(step, reach);
    const v = from.values;
    const w = plane(width, height, (x, y) =>
      choose(v[y * width + Math.max(x - shift, 0)], v[y * width + x], v[y * width + Math.min(x + shift, width - 1)])).values;
    from = plane(width, height, (x, y) =>
      choose(w[Math.max(y - shift, 0) * width + x], w[y * width + x], w[Math.min(y + shift, height - 1) * width + x]));
  }
  return from;
}

// How much darker each pixel is than the paper around it.
function inkOf({ width, height, data }) {
  let grey = plane(width, height, (x, y) => {
    const i = 4 * (y * width + x);
    return (0.299 * data[i] + 0.587 * data[i + 1] + 0.114 * data[i + 2]) / 255;
  });
  if (Math.max(width, height) > LONGEST_SIDE) grey = scaled(grey, LONGEST_SIDE);
  let small = scaled(grey, PAPER_SIDE);
  if (hasLightInk(small)) [grey, small] = [grey, small].map((one) => changed(one, (v) => 1 - v));
  const reach = Math.round((WIDEST_STROKE * PAPER_SIDE) / 2);
  const paper = resized(spread(spread(small, reach, Math.max), reach, Math.min), grey.width, grey.height).values;
  const ink = changed(grey, (v, i) => (paper[i] - v) / Math.max(paper[i], DARK_PAPER));
  const grain = quantile(ink.values.filter((_, i) => i % 7 === 0), 0.3);
  return changed(ink, (v) => Math.max(v - grain, 0));
}

// Strokes are thin, so they stand out from their surroundings further than the paper does.
function hasLightInk(grey) {
  const around = resized(scaled(grey, 8), grey.width, grey.height).values;
  const edge = [...plane(grey.width, 1, (x) => at(grey, x, 0)).values, ...plane(1, grey.height, (_, y) => at(grey, 0, y)).values];
  const paper = quantile(edge, 0.5);
  return sum(changed(grey, (v, i) => (v - around[i]) ** 2 * (v - around[i] + v - paper))) > 0;
}

// The connected components, each with its pixels and its box.
function marksOf(ink) {
  const { width, height, values } = ink;
  const faintest = Math.max(FAINTEST, PALEST_PEN * largest(ink));
  const seen = new Uint8Array(values.length);
  const marks = [];
  values.forEach((value, start) => {
    if (seen[start] || value <= faintest) return;
    const mark = { pixels: [start], left: width, top: height, right: 0, bottom: 0 };
    seen[start] = 1;
    for (const pixel of mark.pixels) {
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      [mark.left, mark.top] = [Math.min(mark.left, x), Math.min(mark.top, y)];
      [mark.right, mark.bottom] = [Math.max(mark.right, x + 1), Math.max(mark.bottom, y + 1)];
      for (let near = 0; near < 9; near++) {
        const [u, v] = [x + (near % 3) - 1, y + Math.floor(near / 3) - 1];
        if (at(ink, u, v) > faintest && !seen[v * width + u]++) mark.pixels.push(v * width + u);
      }
    }
    mark.size = Math.max(mark.right - mark.left, mark.bottom - mark.top);
    mark.isAtEdge = !mark.left || !mark.top || mark.right === width || mark.bottom === height;
    marks.push(mark);
  });
  return marks;
}

// All of the writing, without specks and without what reaches in from outside.
function cutOut(ink) {
  const marks = marksOf(ink);
  if (!marks.length) return null;
  const weight = (mark) => (mark.bottom - mark.top) * mark.size * (mark.isAtEdge ? AT_THE_EDGE : 1);
  const main = marks.reduce((a, b) => (weight(b) > weight(a) ? b : a));
  const gap = (mark) => Math.max(mark.left - main.right, main.left - mark.right, mark.top - main.bottom, main.top - mark.bottom);
  const darkness = quantile(main.pixels.map((pixel) => ink.values[pixel]), 0.7);
  const own = { ...ink, values: new Float32Array(ink.values.length) };
  for (const mark of marks) {
    const isWriting = mark.size >= SPECK * main.size || gap(mark) < NARROWEST_GAP * main.size;
    if (!isWriting || (mark.isAtEdge && !main.isAtEdge)) continue;
    for (const pixel of mark.pixels) own.values[pixel] = Math.min(ink.values[pixel] / darkness, 1);
  }
  return trimmed(own);
}

function trimmed(from) {
  let [left, top, right, bottom] = [from.width, from.height, 0, 0];
  from.values.forEach((value, i) => {
    const [x, y] = [i % from.width, Math.floor(i / from.width)];
    if (value > 0.1) [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  });
  return plane(right - left + 1, bottom - top + 1, (x, y) => at(from, left + x, top + y));
}

// A long stroke's area is its width times half its outline.
function strokeWidth(ink) {
  const outline = plane(ink.width + 1, ink.height + 1, (x, y) =>
    Math.hypot(at(ink, x, y - 1) - at(ink, x - 1, y - 1), at(ink, x - 1, y) - at(ink, x - 1, y - 1)));
  return (2 * sum(ink)) / sum(outline);
}

// Redraw a hairline with MNIST's usual pen.
function evenStroke(digit) {
  const width = strokeWidth(digit) / Math.max(digit.width, digit.height);
  if (width >= THINNEST) return digit;
  const large = scaled(digit, CANVAS);
  const least = Math.min(0.4, (width * CANVAS) / 2) * largest(large);
  const inked = changed(large, (v) => v > least);
  const grow = Math.max(0, USUAL * CANVAS - strokeWidth(inked)) / 2;
  const margin = Math.ceil(grow + 1);
  return trimmed(plane(large.width + 2 * margin, large.height + 2 * margin, (x, y) => {
    let nearest = Infinity;
    for (let v = -margin; v <= margin; v++) {
      for (let u = -margin; u <= margin; u++) {
        if (at(inked, x - margin + u, y - margin + v)) nearest = Math.min(nearest, Math.hypot(u, v));
      }
    }
    return Math.min(Math.max(grow + 1 - nearest, 0), 1);
  }));
}

// From ImageData to 28x28 numbers from 0 to 1, and how wide the writing was for its height.
export function centred(picture) {
  const digit = cutOut(inkOf(picture));
  if (!digit) return null;
  const small = scaled(evenStroke(digit), 20);
  const balance = (place) => sum(plane(small.width, small.height, (x, y) => place(x, y) * at(small, x, y))) / sum(small);
  const left = Math.min(Math.max(Math.round(14 - balance((x) => x)), 0), 28 - small.width);
  const top = Math.min(Math.max(Math.round(14 - balance((_, y) => y)), 0), 28 - small.height);
  const brightest = largest(small);
  return { ...plane(28, 28, (x, y) => at(small, x - left, y - top) / brightest), wideness: digit.width / digit.height };
}

// For a model of photos: the whole picture, only resized.
export function stretched({ width, height, data }, [rows, columns, channels]) {
  const colours = [0, 1, 2].map((c) => resized(plane(width, height, (x, y) => data[4 * (y * width + x) + c] / 255), columns, rows).values);
  const grey = (i) => 0.299 * colours[0][i] + 0.587 * colours[1][i] + 0.114 * colours[2][i];
  return { values: Float32Array.from({ length: rows * columns * channels }, (_, i) => (channels > 1 ? colours[i % 3][Math.floor(i / 3)] : grey(i))) };
}

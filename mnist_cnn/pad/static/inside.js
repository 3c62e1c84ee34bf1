// "Look inside": the network's input, its probabilities, its feature maps, and one cell's sum.
import { colour, fill, paintMaps, sheetOf, unpack } from "./arrays.js";
import { $, element } from "./tools.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const cell = $("cell");
let layers, first, canvases;
let headings = "";
let lastPlace; // of the mouse on the screen
let pointer; // [x, y] on the sheet of first feature maps

export function showInside(inside, classes) {
  showChances(classes, inside);
  const hasMaps = Boolean(inside?.layers?.length);
  $("layers").hidden = !hasMaps;
  $("no-maps").hidden = hasMaps;
  $("no-maps").textContent = whyNoMaps(inside);
  if (!inside) return fill($("input"), 1, 1, () => [0, 0, 0]);

  const image = unpack(inside.image);
  const [height, width, channels] = image.shape;
  fill($("input"), width, height, (x, y) => [0, 1, 2].map((c) => image.at(y, x, c % channels)));
  if (!hasMaps) return;

  layers = inside.layers.map(unpack);
  first = inside.first && { ...inside.first };
  for (const name of ["input", "kernels", "biases", "normalised"]) if (first?.[name]) first[name] = unpack(first[name]);
  makeSheets(layers.map(({ name, shape }) => `${name}: ${shape[2]} maps of ${shape[0]}×${shape[1]}`));
  cell.hidden = !first;
  $("layers").querySelector("p").hidden = !first;
  layers.forEach((layer, index) => paintMaps(canvases[index], layer));
  pointAt(...pointer);
}

function whyNoMaps(inside) {
  if (!inside) return "The feature maps of your picture appear here.";
  return inside.layers ? "This network has no feature maps." : "Stop the camera to see the feature maps.";
}

function showChances(classes, { probabilities = classes.map(() => 0), percents = [] } = {}) {
  const likeliest = [...classes.keys()].sort((a, b) => probabilities[b] - probabilities[a]).slice(0, 10);
  $("chances").replaceChildren(...likeliest.sort((a, b) => a - b).flatMap((i) => [
    element("span", { textContent: classes[i] }),
    element("progress", { value: probabilities[i], ariaLabel: classes[i] }),
    element("span", { textContent: percents[i] ?? "" }),
  ]));
}

// Only when the model has changed, so that the keyboard's focus stays where it is.
function makeSheets(titles) {
  if (headings === titles.join()) return;
  headings = titles.join();
  canvases = titles.map((ariaLabel) => element("canvas", { className: "pixels", role: "img", ariaLabel }));
  $("layers").replaceChildren(...titles.map((textContent, at) => element("div", {}, element("h2", { textContent }), canvases[at])));
  const [canvas] = canvases;
  canvas.before(element("p", { className: "soft", textContent: "Point at a cell, or Tab to the maps and use the arrow keys." }));
  canvas.after(cell);
  pointer = [layers[0].shape[1] >> 1, layers[0].shape[0] >> 1];
  Object.assign(canvas, { tabIndex: 0, role: "application" });
  canvas.onpointermove = canvas.onpointerdown = (event) => {
    const place = `${event.clientX} ${event.clientY}`;
    if (event.type === "pointermove" && place === lastPlace) return; // only the page has moved
    lastPlace = place;
    const scale = canvas.width / canvas.clientWidth;
    pointAt(Math.floor(event.offsetX * scale), Math.floor(event.offsetY * scale));
  };
  // On a phone the sum lies below the maps. Scrolling any sooner would move them under the finger.
  canvas.onclick = () => getComputedStyle(cell).position === "static" && cell.scrollIntoView({ block: "nearest" });
  canvas.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [right, down] = ARROWS[event.key];
    const [x, y] = pointer;
    pointAt(x + right, y + down) || pointAt(x + 2 * right, y + 2 * down); // step over a gap
  };
}

function pointAt(x, y) {
  const { width, height, cellAt } = sheetOf(layers[0]);
  const place = first && x >= 0 && y >= 0 && x < width && y < height && cellAt(x, y);
  if (!place) return false;
  pointer = [x, y];
  paintMaps(canvases[0], layers[0]);
  canvases[0].getContext("2d").strokeRect(x - 0.5, y - 0.5, 2, 2);
  showSum(...place);
  return true;
}

// The sum is of the rounded numbers, so that a student who works it out gets the same.
function showSum(row, column, map) {
  const [size, , channels] = first.kernels.shape;
  const rounded = (value) => Math.round(100 * value) / 100 + 0;
  const pixel = (i, j, channel = 0) => {
    const [y, x] = [row * first.stride + i - first.padding[0], column * first.stride + j - first.padding[1]];
    const [height, width] = first.input.shape;
    return y >= 0 && x >= 0 && y < height && x < width ? rounded(first.input.at(y, x, channel)) : 0;
  };
  const weight = (i, j, channel = 0) => rounded(first.kernels.at(i, j, channel, map));
  const sums = Array(channels).fill(0);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) {
      for (let c = 0; c < channels; c++) sums[c] += pixel(i, j, c) * weight(i, j, c);
    }
  }
  const part = channels > 1 ? " (red)" : "";
  fillTable($("patch"), `Patch at row ${row}, column ${column}${part}`, size, pixel, first.input.largest);
  fillTable($("kernel"), `Kernel ${map + 1}${part}`, size, weight, first.kernels.largest);
  const [sum, bias] = [sums.reduce((a, b) => a + b), rounded(first.biases.at(map))];
  $("sum").textContent = [
    `Multiply cell by cell and add up: ${sums[0].toFixed(4)}`,
    ...(channels > 1 ? [`With green and blue too: ${sum.toFixed(4)}`] : []),
    `Add the bias, ${bias.toFixed(2)}: ${(sum + bias).toFixed(4)}`,
    ...(first.normalised ? [`Batch normalisation shifts and scales that to ${first.normalised.at(row, column, map).toFixed(4)}`] : []),
    `Unrounded, after the activation: ${layers[0].at(row, column, map).toFixed(4)}`,
  ].join("\n");
}

function fillTable(table, caption, size, valueAt, largest) {
  table.replaceChildren(element("caption", { textContent: caption }));
  for (let i = 0; i < size; i++) {
    const row = table.insertRow();
    for (let j = 0; j < size; j++) {
      const box = Object.assign(row.insertCell(), { textContent: valueAt(i, j).toFixed(2) });
      box.style.background = `rgb(${colour((0.6 * valueAt(i, j)) / largest)})`;
    }
  }
}

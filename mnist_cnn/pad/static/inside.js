// Drawing what the network saw: its input, its probabilities and its feature maps.
const $ = (id) => document.getElementById(id);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let image, layers, first;
let pointer = null; // [x, y] on the sheet of first feature maps

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// An array from the server, with at(row, column, ...) to read it.
function unpack({ shape, bytes, name }) {
  const text = atob(bytes);
  const raw = new Uint8Array(text.length);
  for (let i = 0; i < raw.length; i++) raw[i] = text.charCodeAt(i);
  const values = new Float32Array(raw.buffer);
  const [, b = 1, c = 1, d = 1] = shape;
  const at = (i, j = 0, k = 0, l = 0) => values[((i * b + j) * c + k) * d + l];
  return { name, shape, at, largest: values.reduce((most, v) => Math.max(most, Math.abs(v)), 1e-9) };
}

// White at 0, orange above and blue below.
function colour(share) {
  const s = Math.abs(share);
  return share > 0 ? [255 - 55 * s, 255 - 185 * s, 255 - 255 * s] : [255 - 226 * s, 255 - 160 * s, 255 - 64 * s];
}

function fill(canvas, width, height, colourAt) {
  Object.assign(canvas, { width, height });
  const pixels = new ImageData(width, height);
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const rgb = colourAt(x, y);
      for (let c = 0; c < 4; c++) pixels.data[i++] = c < 3 ? rgb[c] : 255;
    }
  }
  canvas.getContext("2d").putImageData(pixels, 0, 0);
}

// A layer's maps lie side by side on one sheet, a pixel apart.
function sheetOf({ shape: [height, width, count] }) {
  const across = Math.min(count, width > 20 ? 8 : width > 8 ? 16 : 32);
  const cellAt = (x, y) => {
    const row = y % (height + 1);
    const column = x % (width + 1);
    const map = Math.floor(y / (height + 1)) * across + Math.floor(x / (width + 1));
    return row < height && column < width && map < count ? [row, column, map] : null;
  };
  return { width: across * (width + 1) - 1, height: Math.ceil(count / across) * (height + 1) - 1, cellAt };
}

function drawLayer(index) {
  const layer = layers[index];
  const { width, height, cellAt } = sheetOf(layer);
  fill($("layers").querySelectorAll("canvas")[index], width, height, (x, y) => {
    const cell = cellAt(x, y);
    if (!cell) return [198, 203, 211];
    const share = layer.at(cell[0], cell[1], cell[2]) / layer.largest;
    return colour(Math.sign(share) * Math.sqrt(Math.abs(share))); // so that faint maps show too
  });
}

function makeLayers() {
  for (const { name, shape } of layers) {
    const textContent = `${name}: ${shape[2]} maps of ${shape[0]}×${shape[1]}`;
    const canvas = element("canvas", { className: "pixels", role: "img", ariaLabel: textContent });
    $("layers").append(element("h2", { textContent }), canvas);
  }
  const canvas = $("layers").querySelector("canvas");
  pointer = [layers[0].shape[1] >> 1, layers[0].shape[0] >> 1];
  Object.assign(canvas, { tabIndex: 0, role: "application" });
  canvas.onpointermove = canvas.onpointerdown = (event) => {
    const scale = canvas.width / canvas.clientWidth;
    pointAt(Math.floor(event.offsetX * scale), Math.floor(event.offsetY * scale));
  };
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
  const cell = x >= 0 && y >= 0 && x < width && y < height && cellAt(x, y);
  if (!cell) return false;
  pointer = [x, y];
  drawLayer(0);
  $("layers").querySelector("canvas").getContext("2d").strokeRect(x - 0.5, y - 0.5, 2, 2);
  showSum(...cell);
  return true;
}

function showSum(row, column, map) {
  const [size, , channels] = first.kernels.shape;
  const pixel = (i, j, channel) => first.input.at(row + i, column + j, channel);
  const weight = (i, j, channel) => first.kernels.at(i, j, channel, map);
  let sum = 0;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) {
      for (let c = 0; c < channels; c++) sum += pixel(i, j, c) * weight(i, j, c);
    }
  }
  const part = channels > 1 ? " (red part)" : "";
  fillTable($("patch"), `Patch at row ${row}, column ${column}${part}`, size, pixel, first.input.largest);
  fillTable($("kernel"), `Kernel ${map + 1}${part}`, size, weight, first.kernels.largest);
  const bias = first.biases.at(map);
  $("sum").textContent = `Multiply cell by cell and add up: ${sum.toFixed(3)}
    Add the bias, ${bias.toFixed(3)}: ${(sum + bias).toFixed(3)}
    After the activation: ${layers[0].at(row, column, map).toFixed(3)}`;
}

function fillTable(table, caption, size, valueAt, largest) {
  table.replaceChildren(element("caption", { textContent: caption }));
  for (let i = 0; i < size; i++) {
    const row = table.insertRow();
    for (let j = 0; j < size; j++) {
      const cell = Object.assign(row.insertCell(), { textContent: valueAt(i, j, 0).toFixed(2) });
      cell.style.background = `rgb(${colour((0.6 * valueAt(i, j, 0)) / largest)})`;
    }
  }
}

function showChances(classes, { probabilities = classes.map(() => 0), percents = [] } = {}) {
  const likeliest = [...classes.keys()].sort((a, b) => probabilities[b] - probabilities[a]).slice(0, 10);
  $("chances").replaceChildren(...likeliest.sort((a, b) => a - b).flatMap((i) => [
    element("span", { textContent: classes[i] }),
    element("progress", { value: probabilities[i], ariaLabel: classes[i] }),
    element("span", { textContent: percents[i] ?? "" }),
  ]));
}

export function showInside(inside, classes) {
  showChances(classes, inside);
  $("inside").hidden = !inside?.first; // a network without convolutions has no feature maps
  if (!inside) return fill($("input"), 1, 1, () => [0, 0, 0]);

  image = unpack(inside.image);
  const [height, width, channels] = image.shape;
  fill($("input"), width, height, (x, y) => [0, 1, 2].map((c) => image.at(y, x, c % channels)));
  $("input-caption").textContent = `What the network sees: ${width}×${height}`;
  if (!inside.first) return;

  layers = inside.layers.map(unpack);
  first = Object.fromEntries(Object.entries(inside.first).map(([name, array]) => [name, unpack(array)]));
  if (!pointer) makeLayers();
  for (let index = 1; index < layers.length; index++) drawLayer(index);
  pointAt(...pointer);
}

// Arrays of numbers, and painting them.
import { fromBase64 } from "./tools.js";

// With at(row, column, ...) to read it.
export function unpack({ shape, bytes, name, values = new Float32Array(fromBase64(bytes).buffer) }) {
  const [, b = 1, c = 1, d = 1] = shape;
  const at = (i, j = 0, k = 0, l = 0) => values[((i * b + j) * c + k) * d + l];
  return { name, shape, at, largest: values.reduce((most, v) => Math.max(most, Math.abs(v)), 1e-9) };
}

// White at 0, orange above and blue below.
export function colour(share) {
  const s = Math.abs(share);
  return share > 0 ? [255 - 55 * s, 255 - 185 * s, 255 - 255 * s] : [255 - 226 * s, 255 - 160 * s, 255 - 64 * s];
}

export function fill(canvas, width, height, colourAt) {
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
export function sheetOf({ shape: [height, width, count] }, most = width > 20 ? 8 : width > 8 ? 16 : 32) {
  const across = Math.min(count, most);
  const cellAt = (x, y) => {
    const row = y % (height + 1);
    const column = x % (width + 1);
    const map = Math.floor(y / (height + 1)) * across + Math.floor(x / (width + 1));
    return row < height && column < width && map < count ? [row, column, map] : null;
  };
  return { width: across * (width + 1) - 1, height: Math.ceil(count / across) * (height + 1) - 1, cellAt };
}

// A power below 1 makes faint maps show too. Where `kept` is 0, a cell is black.
export function paintMaps(canvas, maps, { across, power = 0.5, gap = [198, 203, 211], kept } = {}) {
  const { width, height, cellAt } = sheetOf(maps, across);
  fill(canvas, width, height, (x, y) => {
    const cell = cellAt(x, y);
    if (!cell) return gap;
    if (kept && !kept.at(...cell)) return [0, 0, 0];
    const share = maps.at(cell[0], cell[1], cell[2]) / maps.largest;
    return colour(Math.sign(share) * Math.abs(share) ** power);
  });
}

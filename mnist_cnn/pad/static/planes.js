// A "plane" is a grey picture: {width, height, values}, with one number for each pixel.
// A "box" is {left, top, right, bottom}.

export function plane(width, height, valueAt) {
  const values = new Float32Array(width * height);
  for (let y = 0, i = 0; y < height; y++) for (let x = 0; x < width; x++) values[i++] = valueAt(x, y);
  return { width, height, values };
}

export function at({ width, height, values }, x, y, outside = 0) {
  return x >= 0 && y >= 0 && x < width && y < height ? values[y * width + x] : outside;
}

export const sum = ({ values }) => values.reduce((a, b) => a + b, 0);
export const largest = ({ values }) => values.reduce((a, b) => Math.max(a, b), 0);

export function cropped(from, { left, top, right, bottom }) {
  return plane(right - left, bottom - top, (x, y) => at(from, left + x, top + y));
}

// The box around the pixels that pass a test, or null if none does.
export function boxAround({ width, height, values }, passes) {
  const box = { left: width, top: height, right: 0, bottom: 0 };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!passes(values[y * width + x], x, y)) continue;
      box.left = Math.min(box.left, x);
      box.top = Math.min(box.top, y);
      box.right = Math.max(box.right, x + 1);
      box.bottom = Math.max(box.bottom, y + 1);
    }
  }
  return box.right ? box : null;
}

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

export function scaled(from, scale) {
  return resized(from, Math.max(1, Math.round(from.width * scale)), Math.max(1, Math.round(from.height * scale)));
}

// Fit ink into 20x20, and place it in 28x28 by its centre of mass, as handwriting/centring.py does.
export function centred(ink) {
  const digit = cropped(ink, boxAround(ink, (value) => value > 0.1));
  const small = scaled(digit, 20 / Math.max(digit.width, digit.height));
  const balance = (place) => sum(plane(small.width, small.height, (x, y) => place(x, y) * at(small, x, y))) / sum(small);
  const left = Math.min(Math.max(Math.round(14 - balance((x) => x)), 0), 28 - small.width);
  const top = Math.min(Math.max(Math.round(14 - balance((_, y) => y)), 0), 28 - small.height);
  const brightest = largest(small);
  return plane(28, 28, (x, y) => at(small, x - left, y - top) / brightest);
}

// For a model of photos: the whole of some ImageData, only resized. Returns its values.
export function stretched({ width, height, data }, [rows, columns, channels]) {
  const colour = (channel) => plane(width, height, (x, y) => data[4 * (y * width + x) + channel] / 255);
  const [red, green, blue] = [0, 1, 2].map((channel) => resized(colour(channel), columns, rows).values);
  if (channels === 1) return red.map((_, i) => 0.299 * red[i] + 0.587 * green[i] + 0.114 * blue[i]);
  const values = new Float32Array(rows * columns * 3);
  red.forEach((_, i) => {
    values[3 * i] = red[i];
    values[3 * i + 1] = green[i];
    values[3 * i + 2] = blue[i];
  });
  return values;
}

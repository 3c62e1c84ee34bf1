// What all parts of the page share.
export const $ = (id) => document.getElementById(id);
const PATIENCE = 30_000; // milliseconds

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// Throws an Error whose message is for the student.
export async function request(path, parameters = {}, options = {}) {
  const address = `${path}?${new URLSearchParams(parameters)}`;
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(PATIENCE) }).catch(() => {
    throw Object.assign(new Error("No answer. Is draw.py still running?"), { isSilence: true });
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const get = async (path, parameters) => (await request(path, parameters)).json();
export const post = async (path, parameters, body) =>
  (await request(path, parameters, { method: "POST", body })).json();

// The body is aria-busy for as long as any such work is waiting.
let waiting = 0;
export async function busy(work) {
  document.body.ariaBusy = String(++waiting > 0);
  try {
    return await work();
  } finally {
    document.body.ariaBusy = String(--waiting > 0);
  }
}

// The same, with any failure shown in the element of that id.
export async function attempt(id, work) {
  $(id).textContent = "";
  await busy(work).catch((error) => { $(id).textContent = error.message; });
}

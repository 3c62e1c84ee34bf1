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

export function fromBase64(encoded) {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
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
  document.body.setAttribute("aria-busy", ++waiting > 0);
  try {
    return await work();
  } finally {
    document.body.setAttribute("aria-busy", --waiting > 0);
  }
}

// The same, with any failure shown in the element of that id.
export async function attempt(id, work) {
  $(id).textContent = "";
  await busy(work).catch((error) => { $(id).textContent = error.message; });
}

// A click handler that ignores the second click of a double click, and any while it is still working.
export function once(id, work) {
  let isWorking = false;
  return async (event) => {
    if (isWorking || event.detail > 1) return;
    isWorking = true;
    await attempt(id, work);
    isWorking = false;
  };
}

// Calls that come while `work` is running make it run once more, so the newest state is always shown.
export function oneAtATime(work) {
  let [isWanted, running] = [false, null];
  async function catchUp() {
    while (isWanted) {
      isWanted = false;
      await work();
    }
  }
  return () => {
    isWanted = true;
    running ??= busy(catchUp).finally(() => { running = null; });
    return running;
  };
}

// Writing the same text again would undo a selection, and make a screen reader repeat it.
export function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

// Opening pictures through the server, and keeping this tab's drawing for a reload.
import { isDrawing, openWith, paint, restore, visible } from "./drawing.js";
import { $, busy, request } from "./tools.js";

const KEPT_FOR = 7 * 24 * 3600 * 1000; // milliseconds. We cannot tell when another tab is closed

// The server turns any picture into a PNG, and says which pen suits it.
openWith(async (file) => {
  const body = await file.arrayBuffer().catch(() => { throw new Error("not a picture"); });
  const reply = await request("/picture", {}, { method: "POST", body });
  const png = await reply.blob();
  const [ink, width] = [reply.headers.get("Pen"), Number(reply.headers.get("Pen-Width"))];
  return { png, bitmap: await createImageBitmap(png), ink, width, hasMorePages: reply.headers.has("More-Pages") };
});

// A picture is too large for sessionStorage, so it goes into a cache that all tabs share.
async function remember() {
  const { under, strokes } = visible();
  const isNew = under.png && !under.key;
  if (isNew) under.key = `/pictures/${Date.now()}/${crypto.randomUUID()}`;
  sessionStorage.drawing = JSON.stringify({ key: under.key, ink: under.ink, width: under.width, hasMorePages: under.hasMorePages, strokes });
  if (!isNew) return;
  const cache = await caches.open("pad");
  await cache.put(under.key, new Response(under.png));
  for (const { url } of await cache.keys()) {
    if (!(Date.now() - Number(url.split("/").at(-2)) < KEPT_FOR)) cache.delete(url);
  }
}

export async function recall() {
  paint();
  const { strokes = [], ...under } = JSON.parse(sessionStorage.drawing ?? "{}");
  const png = under.key && (await (await caches.match(under.key))?.blob());
  if (png) restore([{ ...under, png, bitmap: await createImageBitmap(png) }, ...strokes]);
  else if (!under.key) restore(strokes);
}

$("pad").addEventListener("change", () => isDrawing() || busy(remember).catch(() => {}));

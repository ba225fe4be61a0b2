// A link holds a piece of work in its fragment, which a browser sends to no server.
import {NewerVersionError, readWork, writeWork} from "./work.js";

const LINK_VERSION = 1;
/** Of the JSON. A short link could otherwise unpack to gigabytes. */
const MOST_BYTES = 8 << 20;
/** Firefox takes addresses of up to 1 MB. */
const LONGEST_FRAGMENT = 1_000_000;

/** @param {string} base64 */
export function bytesOfBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** @param {string} fragment */
export function holdsWork(fragment) {
  return /^#v\d+=/.test(fragment);
}

/** Gives null if the work is too large for a link. @param {import("./types.js").Work} work */
export async function writeFragment(work) {
  const json = new Blob([writeWork(work)]);
  if (json.size > MOST_BYTES) return null;
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `#v${LINK_VERSION}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return fragment.length <= LONGEST_FRAGMENT ? fragment : null;
}

/** Throws if it is damaged. @param {string} fragment */
export async function readFragment(fragment) {
  const [version, base64] = fragment.slice("#v".length).split("=");
  if (Number(version) > LINK_VERSION) throw new NewerVersionError();
  const packed = new Blob([bytesOfBase64(base64.replaceAll("-", "+").replaceAll("_", "/"))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, chunk; (chunk = (await reader.read()).value); chunks.push(chunk))
    if ((size += chunk.length) > MOST_BYTES) throw new RangeError("the link is too large");
  return readWork(JSON.parse(await new Blob(chunks).text()));
}

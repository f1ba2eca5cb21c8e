// A share link's fragment is #scene=VERSION.SIZE.DATA; docs/editor.md gives the format. Links are kept for ever, so a
// change needs a new version, and every old one must still be read.

import type { Files } from "../engine/types";
import type { Json } from "../model/scene";
import { isList, isObject } from "../model/scene";
import { fromBase64, toBase64 } from "./bytes";
import { Refusal } from "./read";

export const linkMark = "#scene=";
const version = 1;
export const maxInflatedBytes = 16 * 2 ** 20;
/** Firefox opens no address over 1 MiB. Longer links, which release 0.1 made, can still be pasted onto the page. */
const longestFragment = 1_000_000;
/** Deflate expands at most 1032 times, so a slice of this size can overshoot the stated size by only a megabyte. */
const sliceBytes = 1024;

export interface Shared {
  text: string;
  files: Files;
  name?: string;
  lesson?: string;
}

export async function writeLink({ files, ...rest }: Shared): Promise<string> {
  const sizes = Object.entries(files).map(([path, bytes]) => [path, bytes.length]);
  const contents = Object.values(files) as Uint8Array<ArrayBuffer>[];
  const whole = new Blob([`${JSON.stringify({ ...rest, files: sizes })}\n`, ...contents]);
  const tooBig = new Refusal("this scene and its files are too big for a link. Save it, and send the file.");
  if (whole.size > maxInflatedBytes) throw tooBig;
  const packed = await new Response(whole.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const data = toBase64(new Uint8Array(packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (data.length > longestFragment) throw tooBig;
  return `${linkMark}${version}.${whole.size}.${data}`;
}

async function inflate(packed: Uint8Array<ArrayBuffer>, size: number): Promise<Uint8Array> {
  let sent = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(stream) {
      if (sent >= packed.length) return stream.close();
      stream.enqueue(packed.slice(sent, sent + sliceBytes));
      sent += sliceBytes;
    },
  });
  const whole = new Uint8Array(size);
  let filled = 0;
  const sink = new WritableStream<Uint8Array>({
    write(chunk) {
      // This throws if the data is longer than it said, which ends the inflating.
      whole.set(chunk, filled);
      filled += chunk.length;
    },
  });
  await slices.pipeThrough(new DecompressionStream("deflate")).pipeTo(sink);
  if (filled !== size) throw new RangeError("shorter than stated");
  return whole;
}

function unpack(whole: Uint8Array): Shared {
  let at = whole.indexOf(10) + 1;
  const head: Json = JSON.parse(new TextDecoder().decode(whole.subarray(0, at)));
  if (!isObject(head) || typeof head.text !== "string" || !isList(head.files)) throw new TypeError("no scene");
  const files = head.files.map((file): [string, Uint8Array] => {
    const [path, size] = isList(file) ? file : [];
    if (typeof path !== "string" || typeof size !== "number" || size < 0) throw new TypeError("no file");
    at += size;
    return [path, whole.slice(at - size, at)];
  });
  if (at !== whole.length) throw new RangeError("the files do not fill it");
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return { text: head.text, files: Object.fromEntries(files), name: text(head.name), lesson: text(head.lesson) };
}

/** Reads an address or its fragment. Throws `Refusal`. */
export async function readLink(address: string): Promise<Shared> {
  const damaged = new Refusal("it is damaged or cut short. Copy the whole link, or ask for the scene as a file.");
  // Mail programs break long lines, and a link may take the sentence's full stop with it.
  const fragment = address.slice(address.indexOf(linkMark) + linkMark.length).replace(/\s|%0[AD]|%20/gi, "");
  if (Number.parseInt(fragment, 10) > version) throw new Refusal("a newer Hooke made it. Open it in a newer editor.");
  const [, size, data] = /^1\.(\d+)\.([\w-]+)/.exec(fragment) ?? [];
  if (data === undefined) throw damaged;
  if (Number(size) > maxInflatedBytes)
    throw new Refusal(`it unpacks to more than ${maxInflatedBytes / 2 ** 20} MiB. Ask for the scene as a file.`);
  try {
    return unpack(await inflate(fromBase64(data.replaceAll("-", "+").replaceAll("_", "/")), Number(size)));
  } catch {
    throw damaged;
  }
}

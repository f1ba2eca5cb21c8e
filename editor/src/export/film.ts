// Films of a run, drawn frame by frame through the present camera.

import { selection } from "../document/store";
import { Projection } from "../draw/camera";
import { placeOf, trackingCamera } from "../draw/follow";
import type { Picture } from "../engine/picture";
import { drawScene, type View } from "../render/scene";
import { framesBetween } from "../run/player";
import { nodesWithTrails, TrailBuffer, trailPointOf } from "../simulation/trails";
import { rewoundCamera } from "../viewport/following";
import { follow, insets } from "../viewport/view";
import type { GifFrame } from "./gif-worker";
import GifWorker from "./gif-worker?worker&inline";
import { canvasFor, cleanView } from "./still";

export interface Film {
  /** In the scene's time. */
  from: number;
  to: number;
  /** How long it plays, in seconds. */
  length: number;
  signal: AbortSignal;
  onProgress(share: number): void;
}

/** Frames a second. */
const rate = 25;
/** Frames are fetched in batches of at most this many numbers. */
const valuesPerBatch = 4e6;

const frameCount = ({ length }: Film): number => Math.max(2, Math.round(length * rate));
const numbersIn = ({ frame }: Picture): number => 4 * frame.positions.length + 2 * frame.loads.length + 1;

/** The answer, unless the film is cancelled first. */
function unlessCancelled<Value>({ signal }: Film, answer: Promise<Value>): Promise<Value> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const cancel = () => reject(signal.reason);
    signal.addEventListener("abort", cancel);
    answer.then(resolve, reject).finally(() => signal.removeEventListener("abort", cancel));
  });
}

async function* picturesOf(film: Film, start: View): AsyncGenerator<Picture> {
  const count = frameCount(film);
  const lot = Math.max(1, Math.min(rate, Math.floor(valuesPerBatch / numbersIn(start.picture))));
  const timeOf = (index: number) => film.from + ((film.to - film.from) * index) / (count - 1);
  for (let first = 0; first < count; first += lot) {
    const size = Math.min(lot, count - first);
    yield* await unlessCancelled(film, framesBetween(timeOf(first), timeOf(first + size - 1), size, film.signal));
  }
}

/** Draws one picture after another as the editor would: following its part, and leaving trails. */
function painter(context: CanvasRenderingContext2D, start: View): (picture: Picture) => void {
  const { width, height } = start.projection;
  let last = start;
  const followed = follow.peek();
  const buffer = new TrailBuffer();
  return (picture) => {
    const nodes = start.options.trails ? nodesWithTrails(picture.layout, selection.peek()) : [];
    buffer.add(picture.layout, trailPointOf(picture, nodes));
    const trails = buffer.upTo(picture);
    const camera =
      picture.frame.time < last.picture.frame.time
        ? rewoundCamera(picture)
        : trackingCamera(last.projection, placeOf(last.picture, followed), placeOf(picture, followed), insets.peek());
    last = { ...start, picture, projection: new Projection(camera, width, height, picture.layout), trails };
    drawScene(context, last);
  };
}

const zoomFor = ({ projection }: View, longestSide: number): number =>
  Math.min(2, longestSide / Math.max(projection.width, projection.height));

export async function makeGif(film: Film): Promise<Blob> {
  const start = cleanView();
  const context = canvasFor(start, zoomFor(start, 900));
  const paint = painter(context, start);
  const worker = new GifWorker();
  const send = (frame: GifFrame | null) =>
    unlessCancelled(
      film,
      new Promise<Uint8Array<ArrayBuffer>>((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = () => reject(new Error("The GIF could not be encoded."));
        worker.postMessage(frame, frame ? [frame.image.data.buffer] : []);
      }),
    );
  try {
    let done = 0;
    for await (const picture of picturesOf(film, start)) {
      paint(picture);
      await send({
        image: context.getImageData(0, 0, context.canvas.width, context.canvas.height),
        delay: 1000 / rate,
      });
      film.onProgress(++done / frameCount(film));
    }
    return new Blob([await send(null)], { type: "image/gif" });
  } finally {
    worker.terminate();
  }
}

/** The best kind of video that the browser can record, if any. */
export function videoType(): string | undefined {
  const types = ["video/mp4;codecs=avc1", "video/webm;codecs=vp8", "video/webm", "video/mp4"];
  return types.find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
}

/** The browser records by its own clock, so the frames are fetched first and then played to it. */
export async function makeVideo(film: Film): Promise<Blob> {
  const start = cleanView();
  const count = frameCount(film);
  if (count * numbersIn(start.picture) > 15 * valuesPerBatch) {
    throw new Error("This scene is too large for a video of that length. Shorten it, or make a GIF.");
  }
  const pictures: Picture[] = [];
  for await (const picture of picturesOf(film, start)) film.onProgress((0.3 * pictures.push(picture)) / count);

  const context = canvasFor(start, zoomFor(start, 1280));
  const paint = painter(context, start);
  const stream = context.canvas.captureStream();
  const recorder = new MediaRecorder(stream, { mimeType: videoType(), videoBitsPerSecond: 6e6 });
  const pieces: Blob[] = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
  const wait = (milliseconds: number) =>
    unlessCancelled(film, new Promise((resolve) => setTimeout(resolve, milliseconds)));
  try {
    recorder.start();
    // The recorder starts on the first frame that reaches it, which may take a while.
    for (let tries = 0; tries < 5; tries++) {
      paint(pictures[0]);
      await wait(1000 / rate);
    }
    const began = performance.now();
    for (const [index, picture] of pictures.entries()) {
      paint(picture);
      film.onProgress(0.3 + (0.7 * (index + 1)) / count);
      await wait(began + (1000 * (index + 1)) / rate - performance.now());
    }
  } finally {
    if (recorder.state !== "inactive") recorder.stop();
    for (const track of stream.getTracks()) track.stop();
  }
  await stopped;
  const video = new Blob(pieces, { type: videoType()?.split(";")[0] });
  if (video.size === 0) throw new Error("The browser recorded nothing. Try a longer video, or a GIF.");
  return video;
}

import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { maxInflatedBytes, readLink, writeLink } from "./share-link";

const shared = {
  text: '{"hooke": 1, "name": "Fédér 🚀", // kept\n"tables": {"push": {"file": "data/push.csv"}}, "parts": []}',
  files: { "data/push.csv": new TextEncoder().encode("t,F\n0,0\n1,2\n"), "raw.bin": Uint8Array.of(0, 10, 255) },
  name: "first.json",
};

const linkOf = (bytes, size = bytes.length) => `#scene=1.${size}.${deflateSync(bytes).toString("base64url")}`;

// People have links like this one. Never change it.
const firstFormat =
  "#scene=1.221.eJxVjjsOgzAQRFP7FNbWFr90OQCXYF2YYAQhAWRvPhKylHOkSc05uFBukNiIJt3OzszbnYD0g-DAYUJohqHT6EUqOEKvLqtAyJe5WmbDP-_XE0HwOOadHgl7BFLlWdsQ8_3xapttrNvzVq4UqTg40dHeEJwL7FEZWluFdB643gpP1K2xFJ3s0IdtgNgQKv4p3kszKXgBRt2jsg3hvZSOkchZIhKWiozt2PcHpLFFtQ";

test("a link of the first format opens", async () => {
  expect(await readLink(`https://example.org/editor.html${firstFormat}`)).toEqual(shared);
});

test("a saved link to a scene in space opens", async () => {
  const saved = (name) => readFileSync(new URL(`../../../tests/saved/space-2/${name}`, import.meta.url));
  expect(await readLink(saved("link.txt").toString())).toEqual({
    text: saved("scene.json").toString(),
    files: { "push.csv": new Uint8Array(saved("push.csv")) },
    name: "scene.json",
  });
});

test("a link holds the text and the files exactly", async () => {
  const link = await writeLink({ ...shared, lesson: "mount" });
  expect(link).toMatch(/^#scene=1\.\d+\.[\w-]+$/);
  expect(await readLink(link)).toEqual({ ...shared, lesson: "mount" });
});

test("a link survives being wrapped in a letter", async () => {
  expect(await readLink(`${firstFormat.replace(/.{60}/g, "$&\r\n")}).`)).toEqual(shared);
});

test("a link that is cut anywhere, or altered, is refused", async () => {
  for (let length = 7; length < firstFormat.length; length++)
    await expect(readLink(firstFormat.slice(0, length))).rejects.toThrow(/cut short/);
  await expect(readLink(`${firstFormat.slice(0, 90)}AA${firstFormat.slice(92)}`)).rejects.toThrow(/damaged/);
  for (const head of ["null\n", '{"text": 1, "files": []}\n', '{"text": "", "files": [["a", 99]]}\nx'])
    await expect(readLink(linkOf(Buffer.from(head)))).rejects.toThrow(/damaged/);
});

test("a link of a newer format says so", async () => {
  await expect(readLink("#scene=2.whatever")).rejects.toThrow(/newer/);
});

test("a link that inflates too far is refused, whether it says so or not", async () => {
  const huge = Buffer.alloc(maxInflatedBytes + 1, " ");
  huge.write('{"text": "", "files": []}');
  huge.write("\n", maxInflatedBytes);
  await expect(readLink(linkOf(huge))).rejects.toThrow(/more than 16 MiB/);
  await expect(readLink(linkOf(huge, 100))).rejects.toThrow(/damaged/);
  await expect(writeLink({ text: "", files: { huge } })).rejects.toThrow(/too big/);
});

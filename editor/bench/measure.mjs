// Opens a scene in the editor, plays it, and prints what that cost as JSON. bench/workloads/editor.py calls it.
// usage: node measure.mjs EDITOR.html SCENE.json SECONDS SPEED

import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";

const [editorFile, sceneFile, seconds, speed] = process.argv.slice(2);

/** Runs in the page before its own script. */
function listen() {
  const seen = { usable: 0, frames: 0, longest: 0, pictures: 0, work: 0, time: 0, failure: undefined };
  window.seen = seen;
  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data: { reply, failure } }) => {
        seen.failure ??= (failure ?? reply?.failure)?.message;
        if (!reply?.frame) return;
        seen.pictures++;
        seen.work += reply.work;
        seen.time = reply.frame.time;
      });
    }
  };
  let last = 0;
  const tick = (now) => {
    seen.frames++;
    seen.longest = Math.max(seen.longest, now - last);
    last = now;
    // The timer runs once this frame has been painted.
    if (!seen.usable && document.querySelector("[aria-label=Play]"))
      setTimeout(() => {
        seen.usable ||= performance.now();
      });
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}

const data = JSON.stringify({ name: "scene.json", text: readFileSync(sceneFile, "utf8"), files: {} });
const filled = `${sceneFile}.html`;
writeFileSync(
  filled,
  readFileSync(editorFile, "utf8").replace('id="hooke-data">null<', () => `id="hooke-data">${data}<`),
);

const executablePath =
  process.env.CHROMIUM ??
  execSync("command -v chromium || command -v chromium-browser || command -v google-chrome").toString().trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(listen);
  await page.goto(pathToFileURL(filled).href);
  await page.waitForFunction(() => window.seen.usable > 0);
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const system = await browser.newBrowserCDPSession();
  const look = async () => {
    const { processInfo } = await system.send("SystemInfo.getProcessInfo");
    const cpu = processInfo.reduce((sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime : 0), 0);
    const { metrics } = await tools.send("Performance.getMetrics");
    const seen = await page.evaluate(() => {
      const now = { ...window.seen, wall: performance.now() };
      window.seen.longest = 0;
      return now;
    });
    if (seen.failure) throw new Error(seen.failure);
    return { ...seen, cpu, page: 1000 * metrics.find(({ name }) => name === "TaskDuration").value };
  };

  await page.getByRole("combobox", { name: "Speed" }).selectOption({ label: speed });
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.waitForFunction(() => window.seen.pictures > 0 || window.seen.failure);
  const before = await look();
  await page.waitForTimeout(1000 * Number(seconds));
  const after = await look();
  const gained = (name) => after[name] - before[name];
  console.log(
    JSON.stringify({
      usable_ms: before.usable,
      speed: (1000 * gained("time")) / gained("wall"),
      frames_per_second: (1000 * Math.min(gained("frames"), gained("pictures"))) / gained("wall"),
      longest_frame_ms: after.longest,
      worker_ms: gained("work") / gained("frames"),
      cpu_per_second: gained("cpu") / gained("time"),
      page_ms: gained("page") / gained("frames"),
    }),
  );
} finally {
  await browser.close();
}

import { execSync } from "node:child_process";
import { resolve } from "node:path";
import { defineConfig } from "@playwright/test";

/** Empty if there is none, which fails only the tests that need it. */
const onPath = (...names: string[]): string =>
  execSync(`${names.map((name) => `command -v ${name}`).join(" || ")} || true`)
    .toString()
    .trim();

const chromium = process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
const firefox = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 2,
  reporter: "line",
  use: { viewport: { width: 1280, height: 800 } },
  projects: [
    {
      name: "chromium",
      testIgnore: "firefox.spec.ts",
      use: { launchOptions: { executablePath: chromium, args: ["--disable-gpu"] } },
    },
    {
      name: "firefox",
      testMatch: "firefox.spec.ts",
      // This channel drives a stock Firefox, by WebDriver BiDi. From 1.65, Playwright sends a command that ESR 153 lacks.
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: firefox, downloadsPath: resolve("test-results/firefox") },
      },
    },
  ],
});

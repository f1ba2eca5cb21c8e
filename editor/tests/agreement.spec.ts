import { readdirSync, readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { expect, inRoot, test } from "./page";
import { button, exported, hookeRun, type Table, visitWith } from "./playing";

const huge = ["million-springs"];

/** The command line does not agree with itself to 1e-6 on these after a nudge of 1e-13, as is checked. */
const sensitive: Record<string, string> = {
  "breaking-bridge": "the wreck's impacts magnify the solver's error",
  "double-pendulum": "it is chaotic",
  "isolated-building":
    "as it rings down, the roof's acceleration between dop853's long steps depends on where they fall",
  "rough-road": "its wheels strike and slip on the road's corners, which magnifies the solver's error",
  rover: "its wheels strike and slip on the ground's edges, which magnifies the solver's error",
  "sailing-boat": "its boom strikes its limits, and where the solver's steps fall then shows in the speed",
  "toppling-tower": "the blocks' impacts magnify the solver's error",
  "torn-flag": "once it is torn, its flapping is chaotic",
};

/** The time until which one of those must agree all the same. */
const calmUntil: Record<string, number> = { "torn-flag": 0.4 };

const before = (time: number, table: Table): Table =>
  Object.fromEntries(Object.entries(table).map(([name, rows]) => [name, rows.filter((_, row) => table.t[row] < time)]));

const greatest = (values: number[]): number => Math.max(...values.map(Math.abs));

/** The worst difference, as a share of its column's greatest value or of 1; the ledger's error, of `energy`. */
function disagreement(ours: Table, theirs: Table, energy: number): { output: string; share: number } {
  expect(ours.t.length).toBe(theirs.t.length);
  const shares = Object.entries(theirs).map(([output, values]) => ({
    output,
    share:
      greatest(values.map((value, row) => value - ours[output][row])) /
      (output === "energy.error" ? energy : Math.max(1, greatest(values))),
  }));
  return shares.find(({ share }) => Number.isNaN(share)) ?? shares.sort((a, b) => b.share - a.share)[0];
}

function greatestEnergy(scene: object): number {
  const { t: _, ...ledger } = hookeRun(scene, "--record", "energy.kinetic,energy.elastic,energy.dissipated");
  return greatest(Object.values(ledger).flat());
}

/** Scales gravity or, if there is none, the first parameter. */
function nudge(scene, by: number): object {
  if (scene.gravity) return { ...scene, gravity: scene.gravity.map((component) => component * (1 + by)) };
  const [name, { value }] = Object.entries(scene.parameters)[0];
  return { ...scene, parameters: { ...scene.parameters, [name]: value * (1 + by) } };
}

const names = readdirSync(inRoot("examples")).flatMap((file) => file.match(/.*(?=\.json$)/) ?? []);

for (const name of names.filter((name) => !huge.includes(name)))
  test(`${name} gives the command line's numbers`, async ({ page }) => {
    const scene = parse(readFileSync(inRoot(`examples/${name}.json`), "utf8"));
    await visitWith(page, scene);
    await page.getByLabel("Speed", { exact: true }).selectOption("Infinity");
    await button(page, "Play").click();
    const [theirs, energy] = [hookeRun(scene), greatestEnergy(scene)];
    await expect(page.getByText(/The run is complete|The scene stopped itself/)).toBeVisible({ timeout: 100_000 });
    if (await button(page, "Export CSV").isHidden()) await button(page, "Plots").click();
    const ours = await exported(page);
    if (name in calmUntil)
      expect(disagreement(before(calmUntil[name], ours), before(calmUntil[name], theirs), energy).share).toBeLessThan(
        1e-6,
      );
    const { output, share } = disagreement(ours, theirs, energy);
    if (share < 1e-6 || !(name in sensitive)) return expect(share, output).toBeLessThan(1e-6);

    const nudged = [1e-13, -1e-13, 3e-13].map((by) => disagreement(hookeRun(nudge(scene, by)), theirs, energy).share);
    expect(greatest(nudged), sensitive[name]).toBeGreaterThan(1e-6);
    expect(share, output).toBeLessThan(10 * greatest(nudged));
  });

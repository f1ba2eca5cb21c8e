import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { drop, fromMenu } from "./files";
import { expect, expectAccessible, program, test } from "./page";
import { nextFrames, openEmptyPage, outcome, type Pixel, paint, partsOf, results, saved, stroke } from "./painter";
import { phone, touchscreen } from "./phone";
import { button, passTime, readTable, timeShown } from "./playing";

/** Where a point of the world is on an empty page in space, on which a metre is 100 pixels. */
function at(x: number, y: number, z: number, [width, height] = [1280, 800]): Pixel {
  const [yaw, pitch] = [-0.6, 0.5];
  const [right, away] = [x * Math.cos(yaw) + y * Math.sin(yaw), y * Math.cos(yaw) - x * Math.sin(yaw)];
  return [width / 2 + 100 * right, height / 2 - 100 * (away * Math.sin(pitch) + (z - 0.5) * Math.cos(pitch))];
}

async function openEmptySpace(page: Page): Promise<void> {
  await openEmptyPage(page);
  await button(page, "Make it 3-D").click();
  await nextFrames(page);
}

async function hold(page: Page, key: string, seconds: number): Promise<number> {
  await page.keyboard.down(key);
  await passTime(page, seconds);
  await page.keyboard.up(key);
  return timeShown(page);
}

test("the guide builds a four-wheeled rocket rover, which steers and brakes by parachute", async ({ page }) => {
  await openEmptyPage(page);
  await button(page, "Build a rover in 3-D").click();
  await nextFrames(page);
  // The first wheel lifts the chassis by 0.15.
  const steps: [string, ...Pixel[]][] = [
    ["chassis", at(-1, -0.5, 0), at(1, 0.5, 0)],
    ["wheels", at(0.7, -0.5, 0.2)],
    ["wheels", at(-0.7, -0.5, 0.35)],
    ["for a rocket", at(-1, 0, 0.35)],
    ["for a parachute", at(-1, 0, 0.35)],
  ];
  for (const [words, ...points] of steps) {
    await expect(page.locator(".coach")).toContainText(words);
    await stroke(page, ...points);
  }
  await expect(page.locator(".coach")).toContainText("Hold ↑");
  await expectAccessible(page);
  const wheels = (await saved(page)).scene.parts.filter(({ type }) => type === "wheel");
  expect(wheels.map(({ position }) => position.map(Math.sign).join())).toEqual([
    "1,-1,1",
    "1,1,1",
    "-1,-1,1",
    "-1,1,1",
  ]);

  const burnt = await hold(page, "ArrowUp", 1);
  const steered = await hold(page, "ArrowLeft", 0.8);
  const slowed = await hold(page, "ArrowDown", 0.8);
  await page.keyboard.press("Space");
  const { t, "box1.x": x, "box1.y": y } = await results(page);
  const motionAt = (time: number) => {
    const row = t.findLastIndex((other) => other <= time);
    const [forward, left] = [x, y].map((path) => (path[row] - path[row - 1]) / (t[row] - t[row - 1]));
    return { speed: Math.hypot(forward, left), heading: Math.atan2(left, forward) };
  };
  expect(motionAt(burnt).speed).toBeGreaterThan(7);
  expect(Math.abs(motionAt(burnt).heading)).toBeLessThan(0.01);
  expect(motionAt(steered).heading).toBeGreaterThan(0.15);
  expect(motionAt(slowed).speed).toBeLessThan(0.5 * motionAt(steered).speed);

  // The key also reverses the wheels, so the command line tries the parachute alone.
  const [free] = await outcome(page, 1.5, ["box1.vx"], "--set", "throttle=1");
  const [braked] = await outcome(page, 1.5, ["box1.vx"], "--set", "throttle=1", "--set", "chute=1");
  expect(braked).toBeLessThan(0.6 * free);
});

test("a box on four mounts has the six modes that the command line finds", async ({ page }) => {
  await openEmptySpace(page);
  await page.keyboard.press("b");
  await button(page, "Work plane").click();
  await stroke(page, at(0, 0, 0), at(0, 0, 0.6));
  await stroke(page, at(-1, -0.5, 0.6), at(1, 0.5, 0.6));
  for (const name of ["Mirror left and right", "Mirror front and back"]) await button(page, name).click();
  await paint(page, "Shift+Z", at(-1, -0.5, 0.6));
  const { path, scene } = await saved(page);
  const [, box, ...mounts] = scene.parts;
  expect(box.position).toEqual([0, 0, 0.8]);
  expect(mounts.map(({ b }) => b.at)).toEqual([-1, 1].flatMap((x) => [-0.5, 0.5].map((y) => [x, y, -0.2])));

  await page.keyboard.press("Shift+A");
  await button(page, "Modes").click();
  const listed = page.getByRole("button", { name: /^Mode \d/ }).locator("b");
  await expect(listed).toHaveCount(6);
  const shown = (await listed.allInnerTexts()).map(Number.parseFloat);
  const { frequency_hz: found } = readTable(
    execFileSync(program, ["modes", path], { encoding: "utf8", stdio: "pipe" }),
  );
  expect(shown).toEqual(found.map((hertz) => Number(hertz.toPrecision(4))));
  // It bounces on all four alike.
  expect(found).toContainEqual(expect.closeTo(Math.sqrt((4 * mounts[0].stiffness) / box.mass) / (2 * Math.PI), 5));
});

test("a two-stage rocket climbs, and separates at its key", async ({ page }) => {
  await openEmptySpace(page);
  await paint(page, "Shift+Y", at(0, 0, 0), at(0.3, 0, 0));
  await stroke(page, at(0, 0, 1.2));
  for (const foot of [0, 1.2]) await paint(page, "r", at(-0.2, -0.22, foot + 0.3), at(-0.2, -0.22, foot + 0.9));
  await paint(page, "z", at(0, -0.3, 1), at(0, -0.3, 1.4));
  const parts = await partsOf(page);
  expect(Object.keys(parts)).toEqual(["ground", "cylinder1", "cylinder2", "rocket1", "rocket2", "mount1"]);
  expect(parts.rocket1).toMatchObject({ on: { at: [0, 0, -0.6] }, direction: [0, 0, 1] });

  await page.keyboard.down("ArrowUp");
  await passTime(page, 1);
  const last = async () => {
    const rows = await results(page);
    const [booster, stage, drift] = ["cylinder1.z", "cylinder2.z", "cylinder2.y"].map((name) => rows[name].at(-1));
    return { booster, gap: stage - booster, drift };
  };
  const joined = await last();
  expect(joined.booster).toBeGreaterThan(3);
  expect(joined.gap).toBeCloseTo(1.2, 1);
  await page.keyboard.press("Enter");
  await passTime(page, 1);
  const parted = await last();
  expect(parted.gap).toBeGreaterThan(5);
  expect(Math.abs(parted.drift)).toBeLessThan(0.1 * parted.booster);
});

test("during a run a mass is thrown and its string is cut", async ({ page }) => {
  await openEmptySpace(page);
  await paint(page, "a", at(0, 0, 0), at(0, 0, 3));
  await paint(page, "t", at(0, 0, 3), at(0, 0, 1));
  await paint(page, "b", at(1, -2, 0), at(2, -1, 0));
  await button(page, "Play").click();
  await passTime(page, 0.2);
  await page.mouse.move(...at(1.5, -1.5, 0.4));
  await page.mouse.down();
  await page.mouse.move(...at(1.5, -1.5, 2), { steps: 2 });
  await passTime(page, 0.6);
  await page.mouse.up();
  await paint(page, "x", at(-0.5, 0, 2), at(0.5, 0, 2));
  await passTime(page, 1);
  const rows = await results(page);
  expect(Math.max(...rows["box1.z"])).toBeGreaterThan(1);
  expect(rows["mass1.z"].at(-1)).toBeLessThan(0.3);
});

test("a planar car is made 3-D and drives as it did; undo brings back the plane", async ({ page }) => {
  await openEmptyPage(page);
  await paint(page, "b", [540, 520], [740, 560]);
  for (const x of [560, 720]) await paint(page, "w", [x, 560]);
  const drive = () => outcome(page, 2, ["box1.x", "box1.y"], "--set", "right=1");
  const flat = await drive();
  await fromMenu(page, "Make it 3-D");
  expect((await saved(page)).scene.dimensions).toBe(3);
  expect(flat[0]).toBeGreaterThan(3);
  expect(await drive()).toEqual(flat.map((metres) => expect.closeTo(metres, 1)));
  await page.keyboard.press("ControlOrMeta+z");
  expect((await partsOf(page)).box1.position).toHaveLength(2);
});

const corners = ["0 0 0", "60 0 0", "0 60 0", "0 0 60"];
const faces = ["1 3 2", "1 2 4", "2 3 4", "3 1 4"];
const facet = (face: string) =>
  `facet normal 0 0 0\nouter loop\n${face.replace(/\d/g, (corner) => `vertex ${corners[Number(corner) - 1]}\n`)}endloop\nendfacet\n`;
const wedge = `solid wedge\n${faces.map(facet).join("")}endsolid wedge\n`;

test("a robot opens with its meshes, and its joints follow their sliders", async ({ page }) => {
  await openEmptyPage(page);
  const inertia = '<inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/>';
  await drop(page, {
    "Boom.stl": wedge,
    "arm.urdf": `<robot name="arm"><link name="base"/>
      <link name="boom"><inertial><origin xyz="0.5 0 0"/><mass value="2"/>${inertia}</inertial>
      <collision><geometry><mesh filename="package://arm/meshes/boom.STL" scale="0.01 0.01 0.01"/></geometry></collision></link>
      <joint name="shoulder" type="revolute"><parent link="base"/><child link="boom"/><axis xyz="0 1 0"/>
      <limit lower="-1" upper="0.5" effort="1" velocity="1"/></joint></robot>`,
  });
  await button(page, "Go to the scene").click();
  expect((await partsOf(page)).boom.shape[0].hull).toHaveLength(4);
  await page.getByRole("slider", { name: "shoulder_angle" }).press("Home");
  await passTime(page, 2);
  const rows = await results(page);
  const angle = rows["shoulder.angle"].at(-1);
  expect(angle).toBeCloseTo(-1, 1);
  expect(rows["shoulder.effort"].at(-1)).toBeCloseTo(-2 * 9.81 * 0.5 * Math.cos(angle), 2);
});

test("an STL in millimetres, or an OBJ if asked, opens as a body on the ground", async ({ page }) => {
  await openEmptyPage(page);
  await drop(page, { "wedge.stl": wedge });
  await expect(page.getByRole("list", { name: "Assumed" })).toContainText("0.036 kg");
  await button(page, "Go to the scene").click();
  await button(page, "Play").click();
  await passTime(page, 0.3);
  expect((await results(page))["model.z"].at(-1)).toBeCloseTo(0.015, 4);

  await drop(page, {
    "tetra.obj": `${corners.map((corner) => `v ${corner}\n`).join("")}${faces.map((face) => `f ${face}\n`).join("")}`,
  });
  await button(page, "Open it as a rigid body instead").click();
  await expect(page.getByRole("list", { name: "Left out" })).toContainText("convex hull");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await drop(page, { "torn.stl": "solid torn\nfacet normal 0 0 0\nouter loop\nvertex 0 0" });
  await expect(page.getByRole("alert")).toContainText("Could not open torn.stl");
  await expect(page).toHaveTitle(/^tetra/);
});

test.describe("on a phone", () => {
  test.use(phone);

  test("a finger paints and orbits, and two zoom", async ({ page }) => {
    await openEmptyPage(page);
    await button(page, "Build a rover in 3-D").tap();
    await nextFrames(page);
    const touch = await touchscreen(page);
    const swipe = async (from: Pixel[], to: Pixel[]) => {
      await touch("touchStart", from);
      await touch("touchMove", to);
      await touch("touchEnd");
    };
    await swipe([at(-1, -0.5, 0, [360, 720])], [at(1, 0.5, 0, [360, 720])]);
    await button(page, "Stop the guide").tap();
    await button(page, "Select").tap();
    const before = (await saved(page)).scene;
    expect(before.parts[1].shape).toEqual({ box: [2, 1, 0.4] });
    await swipe([[100, 520]], [[200, 520]]);
    await swipe(
      [
        [140, 520],
        [220, 520],
      ],
      [
        [100, 520],
        [260, 520],
      ],
    );
    const seen = async () => (await saved(page)).scene.view.camera;
    await expect.poll(async () => (await seen()).size[0] / before.view.camera.size[0]).toBeCloseTo(0.5, 1);
    expect((await seen()).yaw).toBeCloseTo(-1.4, 1);
  });
});

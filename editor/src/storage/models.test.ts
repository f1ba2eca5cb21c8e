import "../parts";
import { expect, test, vi } from "vitest";
import { loadEngine } from "../engine/load";
import { engine } from "../engine/page-engine";
import { robotModel, solidModel } from "./models";

vi.setConfig({ testTimeout: 60_000 });
await loadEngine();

test("a finger that mimics another follows its servo, which no limit of its own opposes", () => {
  const inertial = '<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>';
  const finger = (name: string, more = "") => `<link name="${name}_tip">${inertial}</link>
    <joint name="${name}" type="prismatic"><parent link="palm"/><child link="${name}_tip"/>
    <limit lower="0" upper="0.04" effort="1" velocity="1"/>${more}</joint>`;
  const urdf = `<robot name="hand"><link name="palm"/>${finger("left")}${finger("right", '<mimic joint="left"/>')}</robot>`;
  const { text } = robotModel("hand.urdf", { "hand.urdf": new TextEncoder().encode(urdf) });
  const run = engine.start({ text, files: {} });
  for (const travel of [0.04, -0.001]) {
    run.set("left_travel", travel);
    run.advanceTo(run.time + 2);
    expect(run.values(["right.travel"])[0]).toBeCloseTo(travel, 6);
  }
  run.dispose();
});

test("an OBJ stands on the ground as a body with its y up", () => {
  const bytes = new TextEncoder().encode("v 0 0 0\nv 4 0 0\nv 0 1 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  const run = engine.start({ text: solidModel("heap.obj", bytes).text, files: { "heap.obj": bytes } });
  for (const time of [0, 0.5]) {
    run.advanceTo(time);
    expect(run.values(["model.z"])[0]).toBeCloseTo(0.25, 3);
  }
  run.dispose();
});

import { expect, test } from "vitest";
import { csvText } from "./csv";

test("numbers read back exactly, and gaps are empty", () => {
  const values = [0.1 + 0.2, 5e-324, -1.7976931348623157e308, 1e21, Math.PI];
  const [, ...lines] = csvText(["a", "b"], [values, [-0, Number.NaN]])
    .trimEnd()
    .split("\n");
  expect(lines.map((line) => Number(line.split(",")[0]))).toEqual(values);
  expect(lines.map((line) => line.split(",")[1])).toEqual(["0", "", "", "", ""]);
});

test.each([
  ["bob.x", "bob.x"],
  ["=1+1", "'=1+1"],
  ["a-b", "a-b"],
  ["nul\0", "nul\ufffd"],
  ["\r=1", `"\r'=1"`],
  [" @sum", `" '@sum"`],
  ['a;"+b', `"a;""'+b"`],
  ["a,b\n-c", `"a,b\n'-c"`],
])("the name %j stays text", (name, cell) => {
  expect(csvText([name], [])).toBe(`${cell}\n`);
});

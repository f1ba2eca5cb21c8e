import { Refusal } from "../../document/refusal";
import { ball } from "../../figures/node";
import type { Build } from "../../painting/draft";
import { icon, ring } from "../../painting/icon";
import type { PartModule } from "../module";

/** On a body it is a weight, pinned there. */
const build: Build = (draft, _, to) => {
  const [hit] = to.hits;
  if (hit && !hit.at) throw new Refusal("There is something there already.");
  const weight = draft.particle(to.point);
  if (hit) draft.add("pin", { a: draft.existing(hit, weight.point).attachment, b: weight.attachment });
};

export default {
  traits: { isNode: true },
  drawing: { layer: "masses", figure: ball, sizeFactor: 4 },
  tools: [
    {
      label: "Mass",
      inSpace: { hint: "Click to place a mass, or drag up from the ground to hold it in the air." },
      icon: icon("", ring(12, 12, 6.5)),
      key: "m",
      group: "Masses",
      order: 1,
      hint: "Click to place a mass.",
      gesture: "click",
      build,
    },
  ],
} satisfies PartModule;

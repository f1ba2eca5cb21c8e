import { FlipHorizontal2, FlipVertical2, Link2 } from "lucide-preact";
import { verticalAxis } from "../../draw/camera";
import { scaled } from "../../math/vectors";
import type { Symmetry } from "../../painting/space/symmetry";
import type { Icon } from "../../ui";
import type { Command } from "../../ui/commands";
import { projection } from "../../viewport/view";
import { stepOf } from "../behaviour";
import { canMove, transformSelection } from "../editing";
import { isSpatial, liftPlane, symmetry, weldsToFaces } from "./aids";

const inSpace = { group: "space", isShown: () => isSpatial.value, enabled: () => isSpatial.value };

const mirroring = (name: keyof Symmetry, label: string, icon: Icon, key: string): Command => ({
  ...inSpace,
  id: `mirror-${name}`,
  label,
  icon,
  keys: [key],
  checked: () => symmetry.value[name],
  run: () => {
    symmetry.value = { ...symmetry.value, [name]: !symmetry.value[name] };
  },
});

const lifting = (key: string, steps: number): Command => ({
  ...inSpace,
  id: `lift-${key}`,
  label: "Raise or lower the selection, or else the work plane",
  group: "selection",
  keys: [key],
  repeats: true,
  run: () =>
    canMove()
      ? transformSelection({ shift: scaled(verticalAxis(projection.peek().layout), steps * stepOf()) })
      : liftPlane(steps * stepOf()),
});

export const spaceCommands: Command[] = [
  mirroring("sides", "Mirror left and right", FlipVertical2, "shift+m"),
  mirroring("ends", "Mirror front and back", FlipHorizontal2, "shift+b"),
  {
    ...inSpace,
    id: "weld-to-faces",
    label: "Weld bodies to faces",
    icon: Link2,
    checked: () => weldsToFaces.value,
    run: () => {
      weldsToFaces.value = !weldsToFaces.value;
    },
  },
  lifting("PageUp", 1),
  lifting("PageDown", -1),
];

export { csvText } from "./csv";
export { EnergyBars, ledgerOutputs } from "./EnergyBars";
export { countUpTo, formatNumber, formatQuantity, formatUnit, perHertz } from "./numbers";
export { Plot } from "./Plot";
export { unwrapped } from "./phase";
export type { Axis, Curve, Figure, Mark } from "./types";

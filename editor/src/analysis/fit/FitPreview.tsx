import { Plot } from "../../plot";
import type { Comparison } from "./comparison";

interface PreviewProps {
  comparisons: readonly Comparison[];
  start?: number;
  onStart(time: number): void;
}

export function FitPreview({ comparisons, start = 0, onStart }: PreviewProps) {
  return (
    <>
      {comparisons.map(({ data, model }, index) => (
        <Plot
          key={index}
          x={{ label: "time in the file", unit: "s" }}
          curves={[
            { label: data.name, unit: data.unit, x: data.time, y: data.value, style: "points", colour: 1 },
            { label: `${data.output}, before fitting`, unit: model.unit, x: model.time, y: model.value, colour: 0 },
          ]}
          marks={[{ at: start, label: "the scene starts" }]}
          height={comparisons.length > 1 ? 150 : 230}
          onSeek={onStart}
        />
      ))}
      <p class="finding">If the data begin before the motion does, click where it begins.</p>
    </>
  );
}

import { useState } from "preact/hooks";
import { type Curve, csvText, formatNumber, formatQuantity, Plot } from "../plot";
import { type OneSpectrum, type SpectraData, unpack } from "./data";
import { Page } from "./Page";
import { Card, Choice, Save, Table } from "./parts";
import { largest, suitsLog } from "./series";

const quantities = [
  ["psa", "pseudo-acceleration", "m/s^2"],
  ["psv", "pseudo-velocity", "m/s"],
  ["sd", "relative displacement", "m"],
  ["sa", "absolute acceleration", "m/s^2"],
  ["sv", "relative velocity", "m/s"],
] as const;

export function SpectraReport({ data }: { data: SpectraData }) {
  const { records, mean, envelope } = data;
  const periods = unpack(data.period);
  const [chosen, choose] = useState(0);
  const [axes, setAxes] = useState(suitsLog(periods.filter((period) => period > 0)) ? 1 : 0);
  const [key, meaning, unit] = quantities[chosen];
  const rows = [...periods.keys()].filter((row) => periods[row] > 0 || axes === 0);
  const curve = (spectrum: OneSpectrum, isDashed = false): Curve => {
    const values = unpack(spectrum[key]);
    return {
      label: spectrum.name,
      unit,
      x: rows.map((row) => periods[row]),
      y: rows.map((row) => values[row]),
      style: rows.length < 8 ? "points" : isDashed ? "dashed" : "line",
    };
  };
  const plot = (curves: Curve[]) => (
    <Plot
      x={{ label: "Period", unit: "s", isLog: axes > 0 }}
      y={{ label: key, isLog: axes === 2 }}
      curves={curves}
      height={280}
    />
  );
  const tools = (
    <>
      <Choice label="Show" choices={quantities.map(([name]) => name)} chosen={chosen} onChoose={choose} />
      <Choice label="Axes" choices={["Linear", "Semi-log", "Log-log"]} chosen={axes} onChoose={setAxes} />
    </>
  );
  const all = [mean, envelope, ...records];
  const names = ["period", ...all.map(({ name }) => `${name}.${key}`)];
  const columns = [periods, ...all.map((spectrum) => unpack(spectrum[key]))];
  const top = largest(columns[1]);
  return (
    <Page data={data} kind="Response spectra">
      <Card
        title={`Mean and envelope of the ${meaning}, at ${formatNumber(100 * data.damping)}% damping`}
        tools={tools}
        caption={`The mean is greatest, ${formatQuantity(columns[1][top] ?? Number.NaN, unit)}, at a period of ${formatQuantity(periods[top] ?? Number.NaN, "s")}.`}
      >
        {plot([curve(mean), curve(envelope, true)])}
      </Card>
      <Card title="Each record">
        {plot(records.map((record) => curve(record)))}
        <Table
          heads={["<Record", "Peak (m/s²)", "Length (s)", "<Read"]}
          isWide
          count={records.length}
          row={(index) => [
            records[index].name,
            records[index].peak,
            records[index].duration,
            records[index].description,
          ]}
        />
      </Card>
      <Card
        title="Values"
        tools={
          <Save name="spectra.csv" text={() => csvText(names, columns)}>
            Save as CSV
          </Save>
        }
      >
        <Table heads={names} count={periods.length} row={(row) => columns.map((column) => column[row])} first={10} />
      </Card>
    </Page>
  );
}

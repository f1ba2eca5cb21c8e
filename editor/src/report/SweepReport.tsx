import { csvText, formatNumber, formatUnit } from "../plot";
import { type SweepColumn, type SweepData, unpack } from "./data";
import { Page } from "./Page";
import { Card, counted, Save, Table, withUnit } from "./parts";
import { type Column, SweepPlots } from "./SweepPlots";
import { distinct } from "./series";

function columnOf({ name, unit, files, values: packed }: SweepColumn): Column {
  const values = unpack(packed);
  return { name, unit, files, values, levels: distinct(values) };
}

/** Files make a poor axis, and a good family of curves. */
const breadth = ({ levels, files }: Column): number => (files?.length ? 0 : levels.length);

export function SweepReport({ data }: { data: SweepData }) {
  const { runCount, failures, failureCount } = data;
  const [varied, drawn, measures] = [data.varied, data.drawn, data.measures].map((list) => list.map(columnOf));
  const parameters = [...varied, ...drawn];
  const columns = [...parameters, ...measures];
  const axes = varied.filter(({ levels }) => levels.length > 1).sort((a, b) => breadth(b) - breadth(a));
  const where = (values: number[]): string =>
    values
      .map((value, index) => `${parameters[index].name} = ${parameters[index].files?.[value] ?? formatNumber(value)}`)
      .join(", ");
  const summaryRow = (index: number) => {
    const { name, unit, summary } = data.measures[index];
    if (!summary) return [name, formatUnit(unit)];
    const { min, atMin, max, atMax, mean, deviation } = summary;
    return [name, formatUnit(unit), min, where(atMin), max, where(atMax), mean, deviation];
  };
  const csv = (): string =>
    csvText(
      columns.map(({ name }) => name),
      columns.map(({ values, files }) => (files?.length ? Array.from(values, (place) => files[place]) : values)),
    );
  return (
    <Page data={data} kind="Sweep">
      <Card
        title={`Summary of ${counted(runCount, "run")}`}
        caption={failureCount > 0 ? `It leaves out ${counted(failureCount, "failed run")}.` : ""}
      >
        <Table
          heads={["<Measure", "<Unit", "Least", "<at", "Greatest", "<at", "Mean", "Deviation"]}
          count={measures.length}
          row={summaryRow}
        />
      </Card>
      {axes.length + drawn.length > 0 &&
        measures.map(
          (measure) =>
            measure.levels.length > 0 && (
              <SweepPlots
                key={measure.name}
                measure={measure}
                axes={axes}
                drawn={drawn}
                others={measures.filter((other) => other !== measure)}
              />
            ),
        )}
      {failureCount > 0 && (
        <Card
          title="Failed runs"
          caption={failureCount > failures.length ? `These are the first of ${failureCount}.` : ""}
        >
          <Table
            heads={["<Parameters", "<Reason"]}
            isWide
            count={failures.length}
            row={(index) => [where(failures[index].at), failures[index].reason]}
            first={5}
          />
        </Card>
      )}
      <Card
        title="Runs"
        tools={
          <Save name="sweep.csv" text={csv}>
            Save as CSV
          </Save>
        }
      >
        <Table
          heads={columns.map(withUnit)}
          count={columns[0].values.length}
          row={(row) => columns.map(({ values, files }) => files?.[values[row]] ?? values[row])}
          first={10}
        />
      </Card>
    </Page>
  );
}

import { Check, Plus, X } from "lucide-preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { sketch, source } from "../../document/store";
import type { DataColumns, DataFile, FitOptions } from "../../engine/analyses";
import { QuantityField } from "../../forms/QuantityField";
import { OutputPicker } from "../../play/OutputPicker";
import { unitOf } from "../../run/outputs";
import { parameters } from "../../run/parameters";
import { firstPlotted } from "../../run/plot-list";
import { Button, Dialog, IconButton, notify } from "../../ui";
import { dataOf, FileButton } from "../FileButton";
import { JobStatus } from "../JobStatus";
import { useJob } from "../job";
import { applyValues, ParameterChoice } from "../parameter-choice";
import { FitPreview } from "./FitPreview";
import { FitResult } from "./FitResult";

type Match = FitOptions["matches"][number];

/** Milliseconds without typing, after which the data are drawn again. */
const debounce = 200;

/** Of the columns that are measurements, one that is named after an output, as in our own CSV; or else the first. */
function likelyMatch({ names, timeColumns }: DataColumns, taken: readonly string[] = []): Match | undefined {
  const afterTime = names.filter((_, index) => timeColumns[index] >= 0 && timeColumns[index] <= index);
  const free = (afterTime.length > 0 ? afterTime : names.toReversed()).filter((name) => !taken.includes(name));
  const named = free.find((column) => unitOf(column, sketch.peek().layout) !== undefined);
  return free.length > 0 ? { column: named ?? free[0], output: named ?? firstPlotted()[0] ?? "", unit: "" } : undefined;
}

/** The engine's messages name the command line's options. */
const boxes: Record<string, string> = {
  "--time-unit": "Time unit",
  "--time": "Time column",
  "--unit": "Unit",
  "--dt": "Time step",
};
const inDialogWords = (message: string): string =>
  message.replace(/--[a-z-]+/g, (option) => (option in boxes ? `the box “${boxes[option]}”` : option));

function UnitBox({ label, text, onChange }: { label: string; text: string; onChange(unit: string): void }) {
  return (
    <label class="unit-box">
      {label}
      <input
        value={text}
        placeholder="the file's"
        spellcheck={false}
        autocapitalize="off"
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
    </label>
  );
}

interface ColumnProps {
  label: string;
  columns: readonly string[];
  value: string;
  /** The name of a first choice, whose value is empty. */
  none?: string;
  onChange(column: string): void;
}

function Column({ label, columns, value, none, onChange }: ColumnProps) {
  return (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {none && <option value="">{none}</option>}
        {columns.map((column, index) => (
          <option key={index} value={column}>
            {column}
          </option>
        ))}
      </select>
    </label>
  );
}

function FitForm({ data, found, onClose }: { data: DataFile; found: DataColumns; onClose(): void }) {
  const columns = found.names;
  const [job, preview] = [useJob("fit"), useJob("compare")];
  const [timeColumn, setTimeColumn] = useState("");
  const [timeUnit, setTimeUnit] = useState("");
  const [dt, setDt] = useState<number | undefined>(undefined);
  const [matches, setMatches] = useState(() => [likelyMatch(found) ?? []].flat());
  const [free, setFree] = useState<readonly string[]>([]);
  const [offsets, setOffsets] = useState(false);
  const [start, setStart] = useState<number | undefined>(undefined);
  const [duration = Infinity, setDuration] = useState<number | undefined>(undefined);
  /** The last time that was clicked on the plot, which the box then starts afresh with. */
  const [clicked, setClicked] = useState<{ time: number } | undefined>(undefined);
  const [picking, pick] = useState<number | undefined>(undefined);
  useLayoutEffect(() => job.clear(), [timeColumn, timeUnit, dt, matches, free, offsets, start, duration]);

  const alter = (index: number, changed: Partial<Match>) =>
    setMatches(matches.with(index, { ...matches[index], ...changed }));
  const unused = likelyMatch(found, [timeColumn, ...matches.map(({ column }) => column)]);
  const isReady =
    free.length > 0 && matches.every(({ output }) => output !== "") && ![dt, start, duration].some(Number.isNaN);
  const fit = job.found.value;
  const given = () => {
    const trimmed = matches.map((match) => ({ ...match, unit: match.unit.trim() }));
    return {
      source: source.peek(),
      data,
      matches: trimmed,
      timeColumn,
      timeUnit: timeUnit.trim(),
      dt,
      start,
      duration,
    };
  };
  const run = () => void job.run({ ...given(), free, offsets });
  useEffect(() => {
    if ([dt, start, duration].some(Number.isNaN)) return;
    const timer = setTimeout(() => preview.run(given()), preview.found.peek() ? debounce : 0);
    return () => clearTimeout(timer);
  }, [timeColumn, timeUnit, dt, matches, start, duration]);
  const startAt = (at: number) => {
    const time = Number(at.toFixed(Math.max(2, 3 - Math.ceil(Math.log10(Math.abs(at) || 1)))));
    setStart(time);
    setClicked({ time });
  };
  const comparisons = preview.found.value;
  return (
    <>
      <div class="study-fields">
        <Column label="Time column" columns={columns} value={timeColumn} none="automatic" onChange={setTimeColumn} />
        <UnitBox label="Time unit" text={timeUnit} onChange={setTimeUnit} />
        <QuantityField label="Time step" unit="s" isLive placeholder="the file's" onChange={setDt} />
        <QuantityField
          key={clicked}
          initial={`${clicked?.time ?? ""}`}
          label="The scene starts at"
          unit="s"
          isLive
          placeholder="0"
          onChange={setStart}
        />
        <QuantityField label="Time to use" unit="s" isLive placeholder="all" onChange={setDuration} />
      </div>
      <div class="study-fields">
        {matches.map(({ column, output, unit }, index) => (
          <div class="match" key={index}>
            <Column label="Measured" columns={columns} value={column} onChange={(column) => alter(index, { column })} />
            <UnitBox label="Unit" text={unit} onChange={(unit) => alter(index, { unit })} />
            <Button onClick={() => pick(index)}>{output ? `is ${output}` : "Choose an output"}</Button>
            {matches.length > 1 && (
              <IconButton
                icon={X}
                label={`Leave out ${column}`}
                onClick={() => setMatches(matches.toSpliced(index, 1))}
              />
            )}
          </div>
        ))}
        {unused !== undefined && (
          <IconButton icon={Plus} label="Match another column" onClick={() => setMatches([...matches, unused])} />
        )}
      </div>
      <ParameterChoice among={parameters.value} free={free} onChange={setFree}>
        <label class="choice">
          <input type="checkbox" checked={offsets} onChange={() => setOffsets(!offsets)} />
          <i>the sensor's offset</i>
        </label>
      </ParameterChoice>
      <div class="study-fields">
        <Button kind={fit ? "plain" : "primary"} disabled={!isReady} onClick={run}>
          Fit
        </Button>
        {fit && (
          <Button
            kind="primary"
            icon={Check}
            onClick={() => {
              applyValues(fit.parameters);
              notify("The fitted values are now the scene's.");
              onClose();
            }}
          >
            Apply the values
          </Button>
        )}
      </div>
      <JobStatus job={job} warnings={fit?.warnings} reword={inDialogWords} />
      {fit && <FitResult fit={fit} />}
      {!fit && comparisons && <FitPreview comparisons={comparisons} start={start} onStart={startAt} />}
      {!fit && preview.failure.value && !job.failure.value && <JobStatus job={preview} reword={inDialogWords} />}
      {picking !== undefined && (
        <OutputPicker
          title={`What does ${matches[picking].column} measure?`}
          onPick={(output) => alter(picking, { output })}
          onClose={() => pick(undefined)}
        />
      )}
    </>
  );
}

export function FitDialog({ onClose }: { onClose(): void }) {
  const job = useJob("columns");
  const [data, setData] = useState<DataFile | undefined>(undefined);
  const take = (read: DataFile): void => {
    job.clear();
    setData(read);
    // Its worker has nothing more to do, and holds an engine's memory.
    void job.run(read).then((found) => found && job.cancel());
  };
  const columns = job.found.value;
  return (
    <Dialog title="Fit to a CSV" wide onClose={onClose}>
      {parameters.value.length === 0 ? (
        <p>A fit finds parameters. Add one in the scene's settings, and use it as a stiffness, a mass or the like.</p>
      ) : (
        // biome-ignore lint/a11y/noStaticElementInteractions: dropping is a short cut for the button
        <div
          class="study"
          onDrop={(event) => {
            event.preventDefault();
            event.stopPropagation();
            const file = event.dataTransfer?.files[0];
            if (file) void dataOf(file).then(take);
          }}
        >
          <div class="study-fields file">
            <FileButton label="Choose a CSV" isPrimary={!data} onChoose={take} />
            <span>
              {data?.name ?? "or drop one here: times and measurements, in the units of its header or else in SI."}
            </span>
          </div>
          <JobStatus job={job} />
          {data && columns && <FitForm data={data} found={columns} onClose={onClose} />}
        </div>
      )}
    </Dialog>
  );
}

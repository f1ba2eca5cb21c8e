import { Check, Plus, X } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { source } from "../document/store";
import { typedValue } from "../forms/quantity";
import { OutputPicker } from "../play/OutputPicker";
import { type Parameter, parameters } from "../run/parameters";
import { firstPlotted } from "../run/plot-list";
import { Button, Dialog, IconButton, notify } from "../ui";
import { JobStatus } from "./JobStatus";
import { useJob } from "./job";
import { OptimumResult } from "./OptimumResult";
import { applyValues, ParameterChoice } from "./parameter-choice";

const statistics = {
  max_abs: "the largest size of",
  max: "the greatest",
  min: "the least",
  rms: "the rms of",
  mean: "the mean of",
  last: "the last",
  static: "the value at rest of",
  frequency: "the lowest frequency",
  damping_ratio: "the first mode's damping ratio",
};
const relations = { "<=": "at most", ">=": "at least", "=": "equal to" };

interface Measure {
  statistic: string;
  output: string;
}

interface Condition extends Measure {
  relation: string;
  limit: string;
}

const isModal = ({ statistic }: Measure): boolean => statistic === "frequency" || statistic === "damping_ratio";
const isComplete = (measure: Measure): boolean => isModal(measure) || measure.output !== "";
const measureText = (measure: Measure): string => `${measure.statistic}(${isModal(measure) ? 1 : measure.output})`;
const conditionText = (condition: Condition): string =>
  `${measureText(condition)} ${condition.relation} ${typedValue(condition.limit)}`;

interface SelectProps {
  label: string;
  options: Record<string, string>;
  value: string;
  onChange(value: string): void;
}

function Select({ label, options, value, onChange }: SelectProps) {
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {Object.entries(options).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

function MeasureChoice({ measure, onChange }: { measure: Measure; onChange(changed: Partial<Measure>): void }) {
  const [isPicking, setPicking] = useState(false);
  return (
    <>
      <Select
        label="Measure"
        options={statistics}
        value={measure.statistic}
        onChange={(statistic) => onChange({ statistic })}
      />
      {!isModal(measure) && <Button onClick={() => setPicking(true)}>{measure.output || "Choose an output"}</Button>}
      {isPicking && (
        <OutputPicker title="Measure" onPick={(output) => onChange({ output })} onClose={() => setPicking(false)} />
      )}
    </>
  );
}

function OptimiseForm({ ranged, onClose }: { ranged: readonly Parameter[]; onClose(): void }) {
  const job = useJob("optimise");
  const [sense, setSense] = useState("minimise");
  const [goal, setGoal] = useState<Measure>({ statistic: "max_abs", output: firstPlotted()[0] ?? "" });
  const [conditions, setConditions] = useState<readonly Condition[]>([]);
  const [free, setFree] = useState<readonly string[]>(ranged.length === 1 ? [ranged[0].name] : []);
  useLayoutEffect(() => job.clear(), [sense, goal, conditions, free]);

  const alter = (index: number, changed: Partial<Condition>) =>
    setConditions(conditions.with(index, { ...conditions[index], ...changed }));
  const isReady =
    free.length > 0 && [goal, ...conditions].every(isComplete) && conditions.every(({ limit }) => limit.trim());
  const optimum = job.found.value;
  const run = () =>
    job.run({
      source: source.peek(),
      free,
      measure: measureText(goal),
      isMaximum: sense === "maximise",
      conditions: conditions.map(conditionText),
    });
  return (
    <div class="study">
      <fieldset class="study-fields">
        <legend>Goal</legend>
        <Select
          label="Sense"
          options={{ minimise: "Minimise", maximise: "Maximise" }}
          value={sense}
          onChange={setSense}
        />
        <MeasureChoice measure={goal} onChange={(changed) => setGoal({ ...goal, ...changed })} />
      </fieldset>
      {conditions.map((condition, index) => (
        <fieldset class="study-fields" key={index}>
          <legend>Condition {index + 1}</legend>
          <MeasureChoice measure={condition} onChange={(changed) => alter(index, changed)} />
          <Select
            label="Relation"
            options={relations}
            value={condition.relation}
            onChange={(relation) => alter(index, { relation })}
          />
          <span class="unit-box">
            <input
              aria-label="Limit"
              placeholder="50 mm"
              spellcheck={false}
              autocapitalize="off"
              value={condition.limit}
              onInput={({ currentTarget }) => alter(index, { limit: currentTarget.value })}
            />
          </span>
          <IconButton
            icon={X}
            label={`Remove condition ${index + 1}`}
            onClick={() => setConditions(conditions.toSpliced(index, 1))}
          />
        </fieldset>
      ))}
      <ParameterChoice among={ranged} free={free} onChange={setFree} />
      <div class="study-fields">
        <Button icon={Plus} onClick={() => setConditions([...conditions, { ...goal, relation: "<=", limit: "" }])}>
          Add a condition
        </Button>
        <Button kind={optimum ? "plain" : "primary"} disabled={!isReady} onClick={run}>
          Search
        </Button>
        {optimum && !optimum.shortfall && (
          <Button
            kind="primary"
            icon={Check}
            onClick={() => {
              applyValues(optimum.parameters);
              notify("The best values are now the scene's.");
              onClose();
            }}
          >
            Apply the values
          </Button>
        )}
      </div>
      <JobStatus job={job} warnings={optimum?.warnings} reword={(message) => message.replace(/^--[a-z-]+: /, "")} />
      {optimum && <OptimumResult optimum={optimum} />}
    </div>
  );
}

export function OptimiseDialog({ onClose }: { onClose(): void }) {
  const ranged = parameters.value.filter(({ min = Number.NaN, max = Number.NaN }) => max > min && max - min < Infinity);
  return (
    <Dialog title="Optimise" wide onClose={onClose}>
      {ranged.length > 0 ? (
        <OptimiseForm ranged={ranged} onClose={onClose} />
      ) : (
        <p>This searches among parameters that have a range. Make one with the button beside a field's slider.</p>
      )}
    </Dialog>
  );
}

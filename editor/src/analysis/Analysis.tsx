import { signal, useSignalEffect } from "@preact/signals";
import { Activity, ArrowDownToLine, AudioWaveform, ChartScatter, ChartSpline, Target, Vibrate, X } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Pose } from "../document/pose";
import { settledScene, startsMoving, withoutVelocities } from "../document/settle";
import { change, opening, scene, source } from "../document/store";
import type { Source } from "../engine/types";
import { type Scene, textOf } from "../model/scene";
import { reset } from "../run/player";
import { isDockOpen } from "../run/plot-list";
import { Button, IconButton, isNarrow, notify } from "../ui";
import { registerCommands } from "../ui/commands";
import "./analysis.css";
import { FitDialog } from "./fit/FitDialog";
import { JobStatus } from "./JobStatus";
import { useJob } from "./job";
import { ModeList } from "./ModeList";
import { OptimiseDialog } from "./OptimiseDialog";
import { RandomDialog } from "./RandomDialog";
import { ResponseDialog } from "./ResponseDialog";
import { SettleResult } from "./SettleResult";
import { type Settling, withHold } from "./settling";

const dialogs = { response: ResponseDialog, random: RandomDialog, fit: FitDialog, optimise: OptimiseDialog };
const isOpen = signal(false);

function toggle(): void {
  isOpen.value = !isOpen.value;
  if (isOpen.value && isNarrow.value) isDockOpen.value = false;
}

function Panel() {
  const settling = useJob("settle");
  const [hasModes, setHasModes] = useState(false);
  const [dialog, show] = useState<keyof typeof dialogs | undefined>(undefined);
  const [last, setLast] = useState<{ drawn: Scene; found: Settling; result: Source } | undefined>(undefined);
  useLayoutEffect(() => settling.clear(), [source.value]);
  const settle = async (drawn: Scene): Promise<void> => {
    const { files } = source.peek();
    const found = await settling.run({ text: textOf(withoutVelocities(drawn)), files });
    if (found === undefined) return;
    const pose = new Pose(drawn, files);
    reset();
    change({ ...settledScene(pose, JSON.parse(found.text)), view: scene.peek().view });
    setLast({ drawn, found, result: source.peek() });
    notify(`The scene is now drawn at rest.${startsMoving(pose) ? " It keeps its starting velocities." : ""}`);
    for (const { message } of found.warnings) notify(message, "warning");
  };
  const Study = dialog && dialogs[dialog];
  return (
    <section class="analysis panel" aria-label="Analysis">
      <header>
        <h2>Analyse</h2>
        <IconButton icon={X} label="Close the analysis" onClick={toggle} />
      </header>
      <div class="analysis-choices">
        <Button icon={ArrowDownToLine} onClick={() => settle(scene.peek())}>
          Settle
        </Button>
        <Button icon={AudioWaveform} pressed={hasModes} onClick={() => setHasModes(!hasModes)}>
          Modes
        </Button>
        <Button icon={ChartSpline} onClick={() => show("response")}>
          Response
        </Button>
        <Button icon={Vibrate} onClick={() => show("random")}>
          Random
        </Button>
        <Button icon={ChartScatter} onClick={() => show("fit")}>
          Fit a CSV
        </Button>
        <Button icon={Target} onClick={() => show("optimise")}>
          Optimise
        </Button>
      </div>
      <JobStatus job={settling} />
      {last?.result === source.value && (
        <SettleResult settling={last.found} onHold={(hold) => settle(withHold(last.drawn, hold))} />
      )}
      {hasModes && <ModeList />}
      {Study && <Study onClose={() => show(undefined)} />}
    </section>
  );
}

export function Analysis() {
  useLayoutEffect(() => {
    const checked = () => isOpen.value;
    registerCommands([
      { id: "analysis", label: "Analyse", group: "play", icon: Activity, keys: ["shift+a"], checked, run: toggle },
    ]);
  }, []);
  // A phone has room for this or the plots.
  useSignalEffect(() => {
    if (isNarrow.value && isDockOpen.value) isOpen.value = false;
  });
  return isOpen.value ? <Panel key={opening.value} /> : null;
}

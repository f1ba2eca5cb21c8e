import { Moon, Printer, Sun } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { formatQuantity } from "../plot";
import { IconButton, Section, theme, toggleTheme } from "../ui";
import type { Common } from "./data";
import { Card, Save } from "./parts";

function Facts({ facts }: { facts: [string, string][] }) {
  return (
    <dl class="facts">
      {facts.map(([name, value], index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Provenance({ data: { command, settings, scene, version } }: { data: Common }) {
  const save = scene?.isWhole && (
    <Save name={/^[^<].*\.json$/.test(scene.file) ? scene.file : "scene.json"} text={() => scene.text}>
      Save the scene
    </Save>
  );
  return (
    <Card title="How it was made" tools={save}>
      {command && <pre>{command}</pre>}
      <Facts facts={[...settings, ["Program", `Hooke ${version}`]]} />
      {!!scene?.parameters.length && (
        <>
          <h3>The scene's parameters</h3>
          <Facts
            facts={scene.parameters.map(({ name, value, unit }) => [
              name,
              typeof value === "number" ? formatQuantity(value, unit, 9) : value,
            ])}
          />
        </>
      )}
      {scene && (
        <Section title={scene.file === "scene" ? "The scene" : `The scene, ${scene.file}`} open={false}>
          <pre>{scene.text}</pre>
        </Section>
      )}
    </Card>
  );
}

/** What every report has, round its results. */
export function Page({ data, kind, children }: { data: Common; kind: string; children: ComponentChildren }) {
  const { title, description, failure, warnings, notes } = data;
  const isDark = theme.value === "dark";
  return (
    <main class="report">
      <header>
        <div>
          <p class="kind">{kind}</p>
          <h1>{title}</h1>
          {description && <p>{description}</p>}
        </div>
        <IconButton icon={isDark ? Sun : Moon} label={isDark ? "Light theme" : "Dark theme"} onClick={toggleTheme} />
        <IconButton icon={Printer} label="Print" onClick={() => print()} />
      </header>
      {(failure || warnings.length + notes.length > 0) && (
        <ul class="remarks" aria-label="Remarks">
          {failure && <li class="failure">{failure}</li>}
          {warnings.map((warning, index) => (
            <li key={index} class="warning">
              <b>Warning:</b> {warning}
            </li>
          ))}
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      {children}
      <Provenance data={data} />
    </main>
  );
}

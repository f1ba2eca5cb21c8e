import { render } from "preact";
import "../styles/theme.css";
import "../parts";
import { theme } from "../ui";
import { pageData } from "../ui/page-data";
import type { ReportData } from "./data";
import { FitReport } from "./FitReport";
import { ModesReport } from "./ModesReport";
import { OptimumReport } from "./OptimumReport";
import { RandomReport } from "./RandomReport";
import { ResponseReport } from "./ResponseReport";
import { RunReport } from "./RunReport";
import { SpectraReport } from "./SpectraReport";
import { SpectrumReport } from "./SpectrumReport";
import { StaticsReport } from "./StaticsReport";
import { SweepReport } from "./SweepReport";
import "./report.css";

function Report({ data }: { data: ReportData | null }) {
  switch (data?.kind) {
    case "run":
      return <RunReport data={data} />;
    case "statics":
      return <StaticsReport data={data} />;
    case "modes":
      return <ModesReport data={data} />;
    case "response":
      return <ResponseReport data={data} />;
    case "spectrum":
      return <SpectrumReport data={data} />;
    case "sweep":
      return <SweepReport data={data} />;
    case "fit":
      return <FitReport data={data} />;
    case "random":
      return <RandomReport data={data} />;
    case "spectra":
      return <SpectraReport data={data} />;
    case "optimum":
      return <OptimumReport data={data} />;
    default:
      return <main class="report">This page is empty. `hooke run SCENE --report FILE.html` makes a full one.</main>;
  }
}

/** Canvases are not drawn again for paper, so the page keeps its width and is shrunk to fit. */
function preparePrinting(app: HTMLElement): void {
  const paperWidth = 700;
  let onScreen = theme.value;
  addEventListener("beforeprint", () => {
    const width = app.firstElementChild?.clientWidth ?? paperWidth;
    app.style.cssText = `width: ${width}px; zoom: ${Math.min(1, paperWidth / width)}`;
    onScreen = theme.value;
    theme.value = "light";
  });
  addEventListener("afterprint", () => {
    app.style.cssText = "";
    theme.value = onScreen;
  });
}

const data = pageData<ReportData>();
const app = document.getElementById("app");
if (data) document.title = `${data.title}: ${data.kind}`;
if (app) {
  render(<Report data={data} />, app);
  preparePrinting(app);
}

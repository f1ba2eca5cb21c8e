// The style sheets of the components build on these, so these come first.
import "./styles/theme.css";
import "./ui/ui.css";
import "./styles/layout.css";
import "./styles/shell.css";

import "./parts";
import { render } from "preact";
import { loadEngine } from "./engine/load";
import { startPlayer } from "./run/player";
import { App } from "./shell/App";
import { startShell } from "./shell/start";
import { startStorage } from "./storage";
// It overrides the components' style sheets, so it comes last.
import "./styles/phone.css";

async function start(root: HTMLElement): Promise<void> {
  try {
    await loadEngine();
  } catch (error) {
    root.className = "apology";
    root.textContent = `Hooke could not start. It needs a browser from 2023 or later, with WebAssembly. (${error})`;
    return;
  }
  await startStorage();
  startPlayer();
  startShell();
  render(<App />, root);
}

void start(document.getElementById("app") ?? document.body);

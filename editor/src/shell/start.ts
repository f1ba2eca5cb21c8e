import { Box, Keyboard, Moon } from "lucide-preact";
import { sketch } from "../document/store";
import { snapshotOfScene } from "../gallery/snapshot";
import { makeSpatial } from "../inspector/spatial";
import { illustrateWith } from "../storage/autosave";
import { startTools } from "../tools/active";
import { registerToolCommands } from "../tools/commands";
import { theme, toggleTheme } from "../ui";
import { registerCommands, runCommandForKey } from "../ui/commands";
import { registerViewCommands } from "../viewport/commands";
import { startFollowing } from "../viewport/following";
import { isHelpOpen } from "./Help";

const isPlanar = (): boolean => sketch.value.layout.dimensions === 2;

export function startShell(): void {
  const openHelp = () => {
    isHelpOpen.value = true;
  };
  registerViewCommands();
  registerToolCommands();
  registerCommands([
    {
      id: "theme",
      label: "Dark theme",
      group: "view",
      icon: Moon,
      checked: () => theme.value === "dark",
      run: toggleTheme,
    },
    {
      id: "make-spatial",
      label: "Make it 3-D",
      group: "space",
      icon: Box,
      keys: ["shift+d"],
      isShown: isPlanar,
      enabled: isPlanar,
      run: makeSpatial,
    },
    { id: "help", label: "Keys", group: "help", icon: Keyboard, keys: ["?"], run: openHelp },
  ]);
  addEventListener("keydown", runCommandForKey);
  illustrateWith(snapshotOfScene);
  startTools();
  startFollowing();
}

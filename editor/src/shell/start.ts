import { Keyboard, Moon } from "lucide-preact";
import { snapshotOfScene } from "../gallery/snapshot";
import { illustrateWith } from "../storage/autosave";
import { startTools } from "../tools/active";
import { registerToolCommands } from "../tools/commands";
import { theme, toggleTheme } from "../ui";
import { registerCommands, runCommandForKey } from "../ui/commands";
import { registerViewCommands } from "../viewport/commands";
import { startFollowing } from "../viewport/following";
import { isHelpOpen } from "./Help";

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
    { id: "help", label: "Keys", group: "help", icon: Keyboard, keys: ["?"], run: openHelp },
  ]);
  addEventListener("keydown", runCommandForKey);
  illustrateWith(snapshotOfScene);
  startTools();
  startFollowing();
}

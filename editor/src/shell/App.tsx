import { computed } from "@preact/signals";
import { Images } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Analysis } from "../analysis";
import { Canvas } from "../canvas/Canvas";
import { Exports } from "../export";
import { Gallery, openGallery } from "../gallery";
import { Inspector } from "../inspector";
import { LessonCard } from "../lessons";
import { Instruments, PlayBar, Plots, Sliders } from "../play";
import { isDockOpen, plots } from "../run/plot-list";
import { StorageDialogs } from "../storage";
import { Button, isMedium, isNarrow, Toasts } from "../ui";
import { CommandButton } from "../ui/CommandButton";
import { standardViews } from "../viewport/commands";
import { Coach, isCoaching } from "./Coach";
import { Help } from "./Help";
import { Hint } from "./Hint";
import { Menu } from "./Menu";
import { observeLayout } from "./measure";
import { Aids, Toolbar, Tray } from "./Toolbar";
import { Welcome } from "./Welcome";

const Guide = () => (isCoaching.value ? <Coach /> : <Hint />);

/** Between the columns there is room for two plots. */
const slotsClass = computed(() => {
  const isCrowded = isMedium.value || (isDockOpen.value && plots.value.length > 2);
  return isCrowded && !isNarrow.value ? "slots stacked" : "slots";
});

export function App() {
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => (page.current ? observeLayout(page.current) : undefined), []);
  return (
    <main ref={page} class="page">
      <h1 class="visually-hidden">Hooke</h1>
      <Canvas />
      <div class="instrument-layer">
        <Instruments />
      </div>
      <div class="chrome">
        <div class="panel bar corner start">
          <Menu />
          <CommandButton id="undo" />
          <CommandButton id="redo" />
          <CommandButton id="make-spatial" class="roomy-only" />
          <CommandButton id="next-view" class="cramped-only" />
          {standardViews.map(({ id }) => (
            <CommandButton key={id} id={id} class="spacious-only" />
          ))}
        </div>
        <Toolbar />
        <div class="under-toolbar">
          <div class="trays">
            <Tray />
            <Aids />
          </div>
          <Guide />
        </div>
        <div class="panel bar corner end">
          <CommandButton id="zoom-out" class="roomy-only" />
          <CommandButton id="zoom-in" class="roomy-only" />
          <CommandButton id="fit" />
          <Button kind="quiet" icon={Images} class="gallery-button" onClick={() => openGallery()}>
            <span>Gallery</span>
          </Button>
          <CommandButton id="help" class="roomy-only" />
        </div>
        <Welcome />
        <div class={slotsClass}>
          <div class="slot left">
            <LessonCard />
            <Sliders />
            <Analysis />
          </div>
          <div class="slot dock">
            <Plots />
          </div>
          <div class="slot right">
            <Inspector />
          </div>
        </div>
        <div class="play-row">
          <PlayBar />
        </div>
      </div>
      <Gallery />
      <Exports />
      <StorageDialogs />
      <Help />
      <Toasts />
    </main>
  );
}

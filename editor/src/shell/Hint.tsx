import { scene, selection, sketch } from "../document/store";
import { isBlank } from "../model/traits";
import { hasWebGl, webGlApology } from "../render/space/webgl";
import { hasBegun } from "../run/player";
import { activeTool, presented } from "../tools/active";
import { selectTool } from "../tools/catalogue";
import { isNarrow, keyLabel } from "../ui";

/** Text in which "[ArrowUp]" is a key. */
export function WithKeys({ text }: { text: string }) {
  return (
    <>{text.split(/\[(\w+)\]/).map((piece, index) => (index % 2 ? <kbd key={piece}>{keyLabel(piece)}</kbd> : piece))}</>
  );
}

function hintText(): string {
  if (sketch.value.layout.dimensions > 2 && !hasWebGl()) return webGlApology;
  if (activeTool.value !== selectTool) return presented(activeTool.value).hint;
  if (isBlank(scene.value)) return "";
  const orbit = sketch.value.layout.dimensions > 2 ? " Drag the background to orbit." : "";
  if (hasBegun.value) return `Drag a mass to throw it.${orbit}`;
  if (selection.value.size > 0) return "";
  return (isNarrow.value ? "" : "[Space] plays. ") + selectTool.hint + orbit;
}

export function Hint() {
  return (
    <p class="hint">
      <WithKeys text={hintText()} />
    </p>
  );
}

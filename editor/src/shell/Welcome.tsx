import { Box, FolderOpen, GraduationCap, Images, Rocket } from "lucide-preact";
import { scene, selection, sketch } from "../document/store";
import { openGallery } from "../gallery";
import { lessons, openLesson } from "../lessons";
import { isBlank } from "../model/traits";
import { coilIcon } from "../painting/icon";
import { activeTool } from "../tools/active";
import { selectTool } from "../tools/catalogue";
import { isSpatial } from "../tools/space/aids";
import { Button } from "../ui";
import { runCommand } from "../ui/commands";
import { isCoaching, startCoach, startRoverCoach } from "./Coach";

const Mark = coilIcon;

export function Welcome() {
  if (!isBlank(scene.value) || activeTool.value !== selectTool || selection.value.size > 0 || isCoaching.value)
    return null;
  return (
    <section class="welcome" aria-label="Welcome">
      <p class="wordmark">
        <Mark size={44} />
        Hooke
      </p>
      <p>Paint a machine and watch it work.</p>
      <div>
        {sketch.value.layout.dimensions === 2 && (
          <Button kind="primary" icon={Rocket} onClick={startCoach}>
            Build a rocket car
          </Button>
        )}
        {[2, 3].includes(sketch.value.layout.dimensions) && (
          <Button kind={isSpatial.value ? "primary" : "quiet"} icon={Box} onClick={startRoverCoach}>
            Build a rover in 3-D
          </Button>
        )}
        <Button kind="quiet" icon={Images} onClick={() => openGallery()}>
          Browse the gallery
        </Button>
        <Button kind="quiet" icon={GraduationCap} onClick={() => openLesson(lessons[0].name)}>
          Take a lesson
        </Button>
        <Button kind="quiet" icon={FolderOpen} onClick={() => runCommand("open")}>
          Open a file
        </Button>
      </div>
    </section>
  );
}

import { open } from "../document/store";
import { readScene } from "../files/read";
import { remember } from "../storage/session";
import { elastic } from "./elastic";
import { euler } from "./euler";
import { gyroscope } from "./gyroscope";
import type { Lesson } from "./lesson";
import { mount } from "./mount";
import { scales } from "./scales";
import { threeLinks } from "./three-links";

export const lessons: readonly Lesson[] = [elastic, scales, threeLinks, euler, mount, gyroscope];

export function openLesson(name: string): void {
  const lesson = lessons.find((candidate) => candidate.name === name);
  if (!lesson) return;
  remember(`lesson.${name}`, undefined);
  open({ scene: readScene(lesson.scene), files: {}, original: lesson.scene, lesson: name });
}

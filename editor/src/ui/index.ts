import "./ui.css";

export { Button, type Icon, IconButton } from "./Button";
export { Dialog } from "./Dialog";
export { download } from "./download";
export { isForControl, isTextField, keyLabel } from "./keys";
export { Section } from "./Section";
export { isMedium, isNarrow, isSideways } from "./screen";
export { notify, Toasts } from "./Toasts";
export { type Theme, theme, toggleTheme } from "./theme";
export { tooltip } from "./tooltip";

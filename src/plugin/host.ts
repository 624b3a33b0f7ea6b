import type { App, Modal } from "obsidian";
import type { Open } from "../ui/blocks.ts";
import type { Form } from "./modals/dialog.ts";
import type { LiveVault } from "./vault/live.ts";

export const VIEWS = {
  dashboard: { type: "nw-kb-dashboard", title: "Roadmap", icon: "milestone", inSidebar: false },
  review: { type: "nw-kb-review", title: "Evening review", icon: "moon-star", inSidebar: false },
  note: { type: "nw-kb-note", title: "Relations", icon: "waypoints", inSidebar: true },
  problems: { type: "nw-kb-problems", title: "Problems", icon: "list-checks", inSidebar: true },
} as const;

export type ViewName = keyof typeof VIEWS;

/** What views and dialogs get of the plugin. */
export interface Host {
  readonly app: App;
  readonly live: LiveVault;
  /** The forms that were closed with something typed in them, by title. */
  readonly unsent: Map<string, Form>;
  readonly open: Open;
  readonly show: (view: ViewName) => void;
  readonly newNote: (type?: string) => void;
  readonly find: () => void;
  /** Opens a dialog, and closes it if the plugin is turned off first. */
  readonly showDialog: (dialog: Modal) => void;
}

import { Keymap, type Modal, Notice, Plugin } from "obsidian";
import type { Scripture } from "../scripture/scripture.ts";
import type { NoteLocation } from "../ui/blocks.ts";
import { noteList } from "./code-block.ts";
import { type Host, type ViewName, VIEWS } from "./host.ts";
import { showDigest } from "./modals/digest.ts";
import { NoteFinder } from "./modals/finder.ts";
import { askForEntry, askForNote } from "./modals/new-note.ts";
import { type Settings, settingsFrom, SettingsTab } from "./settings.ts";
import { drawStatus, NoteView, ProblemsView } from "./views/panels.ts";
import { LiveVault } from "./vault/live.ts";
import { DashboardView } from "./views/dashboard.ts";
import { ReviewView } from "./views/review.ts";
import { LiveView } from "./views/view.ts";

const CLASSES = { dashboard: DashboardView, review: ReviewView, note: NoteView, problems: ProblemsView };

export default class Nightwatch extends Plugin {
  private chosen: Settings = settingsFrom(undefined);
  private readonly dialogs = new Set<Modal>();
  private readonly live = new LiveVault(this.app, () => this.chosen.git);

  private readonly host: Host = {
    app: this.app,
    live: this.live,
    unsent: new Map(),
    open: (location) => void this.open(location),
    show: (view) => void this.show(view),
    newNote: (type) => this.withSchema((scripture) => askForNote(this.host, scripture, type)),
    find: () =>
      this.withNotes((scripture) =>
        this.host.showDialog(new NoteFinder(this.host, scripture, [], this.host.open)),
      ),
    showDialog: (dialog) => {
      this.dialogs.add(dialog.setCloseCallback(() => this.dialogs.delete(dialog)));
      dialog.open();
    },
  };

  override async onload(): Promise<void> {
    const { host, live } = this;
    this.chosen = settingsFrom(await this.loadData());
    live.start(this);

    this.addViews();
    this.addCommands();
    this.registerMarkdownCodeBlockProcessor("nw-kb", (...block) => noteList(host, ...block));

    const recount = this.addProblemCount();
    const change = (changed: Partial<Settings>): Promise<void> => {
      this.chosen = { ...this.chosen, ...changed };
      recount();
      if ("git" in changed) live.refresh();
      return this.saveData(this.chosen);
    };
    this.addSettingTab(new SettingsTab(this, () => this.chosen, change));
    this.app.workspace.onLayoutReady(() => {
      if (this.chosen.atStartup !== "nothing") host.show(this.chosen.atStartup);
    });
  }

  override onunload(): void {
    this.live.stop();
    for (const dialog of this.dialogs) dialog.close();
  }

  private addViews(): void {
    const { host } = this;
    for (const name of Object.keys(VIEWS) as ViewName[]) {
      const { type, title, icon } = VIEWS[name];
      this.registerView(type, (leaf) => new CLASSES[name](leaf, host));
      this.addCommand({
        id: name,
        name: `Open ${title.toLowerCase()}`,
        icon,
        callback: () => host.show(name),
      });
    }
    this.addRibbonIcon(VIEWS.dashboard.icon, "Open roadmap", () => host.show("dashboard"));
    this.addRibbonIcon(VIEWS.review.icon, "Open evening review", () => host.show("review"));
  }

  private addCommands(): void {
    const { host } = this;
    this.addCommand({ id: "new-note", name: "New note", callback: () => host.newNote() });
    this.addCommand({ id: "find", name: "Find a note", callback: host.find });
    this.addCommand({
      id: "journal",
      name: "Add to the journal",
      callback: () => this.withSchema(() => askForEntry(host)),
    });
    this.addCommand({
      id: "digest",
      name: "Preview an agent's digest",
      callback: () => this.withSchema((scripture) => showDigest(host, scripture)),
    });
  }

  /** Puts the count in the status bar, and gives a function that draws it again. */
  private addProblemCount(): () => void {
    const { host, live } = this;
    const item = this.addStatusBarItem();
    const count = (): void => drawStatus(item, live.vaultState, this.chosen.countWarnings);
    item.addClass("mod-clickable");
    item.setAttrs({ "aria-label": "Open problems", "data-tooltip-position": "top" });
    this.registerDomEvent(item, "click", () => host.show("problems"));
    live.watch(this, count);
    count();
    return count;
  }

  private withNotes(act: (scripture: Scripture) => void): void {
    const { vaultState = "The vault is still being read. Try again in a moment." } = this.live;
    if (typeof vaultState === "string") new Notice(vaultState);
    else act(vaultState.scripture);
  }

  /** Without a schema, the roadmap says how to get one. */
  private withSchema(act: (scripture: Scripture) => void): void {
    this.withNotes((scripture) =>
      Object.keys(scripture.config.schema).length > 0 ? act(scripture) : this.host.show("dashboard"),
    );
  }

  private async open({ path, line }: NoteLocation): Promise<void> {
    const { vault, workspace, lastEvent } = this.app;
    const file = vault.getFileByPath(path);
    const eState = line === undefined ? undefined : { line: line - 1 };
    if (file) await workspace.getLeaf(Keymap.isModEvent(lastEvent)).openFile(file, { active: true, eState });
    else new Notice(`${path} is no longer in the vault.`);
  }

  private async show(name: ViewName): Promise<void> {
    const { workspace } = this.app;
    const { type, inSidebar } = VIEWS[name];
    const [existing] = workspace.getLeavesOfType(type);
    const leaf = existing ?? (inSidebar ? workspace.getRightLeaf(false) : workspace.getLeaf("tab"));
    if (!leaf) return;
    if (!existing) await leaf.setViewState({ type, active: true });
    await workspace.revealLeaf(leaf);
    if (leaf.view instanceof LiveView) leaf.view.contentEl.focus({ preventScroll: true });
  }
}

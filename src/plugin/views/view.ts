import { ItemView, type WorkspaceLeaf } from "obsidian";
import { messageOf } from "../../errors.ts";
import { commandBlock, emptyState } from "../../ui/blocks.ts";
import { button } from "../../ui/dom.ts";
import { FOCUSABLE } from "../../ui/place.ts";
import { type Host, type ViewName, VIEWS } from "../host.ts";
import { drawUnread, redraw } from "../redraw.ts";
import type { VaultState } from "../vault/live.ts";

/** A view that follows the vault while it can be seen, and catches up when it comes back into sight. */
export abstract class LiveView extends ItemView {
  override navigation = false;
  private isBehind = true;

  constructor(
    leaf: WorkspaceLeaf,
    protected readonly host: Host,
  ) {
    super(leaf);
  }

  /** A method, since Obsidian asks for the view's type before any field is set. */
  protected abstract viewName(): ViewName;

  protected abstract draw(vaultState: VaultState): void;

  getViewType(): string {
    return VIEWS[this.viewName()].type;
  }

  getDisplayText(): string {
    return VIEWS[this.viewName()].title;
  }

  override getIcon(): string {
    return VIEWS[this.viewName()].icon;
  }

  override onOpen(): Promise<void> {
    this.contentEl.addClass("nw-view");
    this.contentEl.tabIndex = -1;
    this.host.live.watch(this, () => this.update(), this.contentEl);
    this.registerEvent(this.app.workspace.on("active-leaf-change", () => this.catchUp()));
    this.registerDomEvent(this.contentEl, "keydown", (event) => {
      // Obsidian takes an unclaimed Escape as the way out of a sidebar, and would switch to another tab.
      if (event.key === "Escape" && !VIEWS[this.viewName()].inSidebar) event.preventDefault();
      this.stepFocus(event);
    });
    this.followFocus();
    this.register(this.contentEl.onWindowMigrated(() => this.onWindowChange()));
    this.render();
    return Promise.resolve();
  }

  /** The view was moved to a pop-out, or back. */
  protected onWindowChange(): void {
    this.followFocus();
  }

  /** Coming back to a pop-out tells of edited code too. */
  private followFocus(): void {
    this.registerDomEvent(this.contentEl.win, "focus", () => this.host.live.refresh());
  }

  override onResize(): void {
    this.catchUp();
  }

  protected update(): void {
    this.isBehind = true;
    this.catchUp();
  }

  /** For the views that need a schema. */
  protected drawSetup(): void {
    redraw(this.contentEl, "setup", () =>
      emptyState(
        "This vault has no scripture yet",
        "Nightwatch keeps a project's roadmap, decisions and exit criteria as notes, and shows each evening what its agents did. To begin, run this in the vault's folder. It changes none of your notes.",
        commandBlock("nw-kb init --vault ."),
        button("Check this vault's links", () => this.host.show("problems")),
      ),
    );
  }

  private catchUp(): void {
    if (this.isBehind && this.contentEl.isShown()) this.render();
  }

  private render(): void {
    this.isBehind = false;
    const { vaultState } = this.host.live;
    try {
      if (typeof vaultState === "object") this.draw(vaultState);
      else drawUnread(this.contentEl, vaultState);
    } catch (error) {
      drawUnread(this.contentEl, messageOf(error));
    }
  }

  /** The arrow keys walk the view, as they do Obsidian's own lists. */
  private stepFocus(event: KeyboardEvent): void {
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    if (step === 0 || event.defaultPrevented) return;
    const controls = Array.from(this.contentEl.querySelectorAll<HTMLElement>(FOCUSABLE)).filter(
      (control) => control.checkVisibility() && !control.matches(":disabled"),
    );
    const at = controls.indexOf(event.target as HTMLElement);
    if (at < 0 && event.target !== this.contentEl) return;
    event.preventDefault();
    controls[at + step]?.focus();
  }
}

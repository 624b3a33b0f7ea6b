import { type App, type Component, FileSystemAdapter } from "obsidian";
import { messageOf } from "../../errors.ts";
import { isMarkdown } from "../../notes/note.ts";
import type { Workspace } from "../../operations/workspace.ts";
import { type Config, CONFIG_FILE, PLAIN_CONFIG } from "../../scripture/config/config.ts";
import { parseConfig } from "../../scripture/config/parse-config.ts";
import { ignoringTemplates, TEMPLATE_SETTINGS } from "../../scripture/config/template-folders.ts";
import type { Scripture } from "../../scripture/scripture.ts";
import { VaultNotes } from "./notes.ts";
import { pacer } from "./pace.ts";
import type { VaultInGit, Repository } from "./repository.ts";
import { type Reviews, reviewsWithoutGit } from "./reviews.ts";
import { vaultReport, type VaultReport } from "./report.ts";
import { vaultWorkspace } from "./workspace.ts";

export interface VaultState extends VaultReport {
  readonly project: string;
  /** Whether the vault has an nw-kb.yaml. */
  readonly configured: boolean;
  /** Why git plays no part, where it plays none. */
  readonly withoutGit?: string;
}

/** In milliseconds: how long a burst of changes may settle, and how often git is looked at. */
const SETTLE = 150;
const GIT_INTERVAL = 3000;
/** Nothing announces what happens in another worktree, so a view that is in sight looks this often. */
const LOOK_AGAIN = 30_000;

const NO_REPOSITORY = "This vault is in no git repository: run `git init`, then `nw-kb init`.";

/** The vault as it is now. It reads again when notes, settings or git change, and tells those who watch. */
export class LiveVault {
  /** Missing until the vault has been read. A string says why it cannot be. */
  vaultState?: VaultState | string;
  private readonly running = new AbortController();
  readonly pace = pacer(this.running.signal);
  private readonly notes: VaultNotes;
  private readonly watchers = new Map<() => void, HTMLElement | undefined>();
  private settings?: { readonly text: string; readonly config: Config };
  repository?: Repository;
  private withoutGit?: string;
  private gitStamp?: string;
  private timer?: number;
  private isReading = false;
  private isBehind = false;

  constructor(
    private readonly app: App,
    /** The setting that names git. */ private readonly chosenGit: () => string,
  ) {
    this.notes = new VaultNotes(app, this.pace);
  }

  /** Follows the vault until it is stopped. `owner` takes the listeners off again. */
  start(owner: Component): void {
    // Until then, Obsidian reports each file that it finds as new.
    this.app.workspace.onLayoutReady(() => {
      if (!this.running.signal.aborted) this.listen(owner);
    });
  }

  stop(): void {
    this.running.abort();
    window.clearTimeout(this.timer);
  }

  /** Calls back after each reading, for as long as the component is loaded. `view` is where it draws. */
  watch(owner: Component, changed: () => void, view?: HTMLElement): void {
    this.watchers.set(changed, view);
    owner.register(() => this.watchers.delete(changed));
  }

  readonly refresh = (): void => {
    this.isBehind = true;
    if (this.isReading || this.timer !== undefined || this.running.signal.aborted) return;
    this.timer = window.setTimeout(() => void this.read(), this.vaultState ? SETTLE : 0);
  };

  /** The vault at this moment, for an operation or a report. */
  async open(): Promise<{ workspace: Workspace; reviews: Reviews; git?: VaultInGit }> {
    const config = await this.readConfig();
    const vault = vaultWorkspace(this.app, this.notes, config);
    const git = this.withoutGit === undefined ? this.repository?.open(vault, config) : undefined;
    if (git) return { workspace: git.workspace, reviews: git.reviews, git };
    return {
      workspace: vault,
      reviews: reviewsWithoutGit(this.app, vault, this.project(), this.withoutGit ?? NO_REPOSITORY),
    };
  }

  /** The notes as they were last read, or else as given. */
  latest(otherwise: Scripture): Scripture {
    return typeof this.vaultState === "object" ? this.vaultState.scripture : otherwise;
  }

  private project(): string {
    return this.repository?.name ?? (this.app.vault.getName() || "Vault");
  }

  private listen(owner: Component): void {
    const { vault, metadataCache } = this.app;
    const forget = (...paths: string[]): void => {
      for (const path of paths) this.notes.forget(path);
      this.refresh();
    };
    const events = [
      metadataCache.on("changed", ({ path }, text, cache) => {
        this.notes.edited(path, text, cache);
        this.refresh();
      }),
      // For Markdown the cache's event follows, with the text.
      vault.on("modify", ({ path }) => isMarkdown(path) || forget(path)),
      vault.on("create", ({ path }) => forget(path)),
      vault.on("delete", ({ path }) => forget(path)),
      vault.on("rename", ({ path }, from) => forget(path, from)),
    ];
    for (const event of events) owner.registerEvent(event);
    // Code is edited in other windows, and Obsidian sees none of it.
    owner.registerDomEvent(window, "focus", this.refresh);
    const checkGit = async (): Promise<void> => {
      const gitStamp = await this.repository?.gitStamp();
      if (!this.isReading && gitStamp !== this.gitStamp) this.refresh();
    };
    owner.registerInterval(window.setInterval(() => void checkGit(), GIT_INTERVAL));
    const isInSight = (): boolean => [...this.watchers.values()].some((view) => view?.isShown());
    owner.registerInterval(window.setInterval(() => isInSight() && this.refresh(), LOOK_AGAIN));
    this.refresh();
  }

  private async readConfig(): Promise<Config> {
    const { adapter } = this.app.vault;
    if (!(await adapter.exists(CONFIG_FILE))) return PLAIN_CONFIG;
    const [own = "", ...obsidian] = await Promise.all(
      [CONFIG_FILE, ...TEMPLATE_SETTINGS].map(async (path) =>
        (await adapter.exists(path)) ? adapter.read(path) : "",
      ),
    );
    const text = [own, ...obsidian].join("\0");
    if (text !== this.settings?.text)
      this.settings = { text, config: ignoringTemplates(parseConfig(own, CONFIG_FILE), obsidian) };
    return this.settings.config;
  }

  /** A plain folder's repository may be anyone's, so git is run only for a vault with settings. */
  private async findGit(configured: boolean): Promise<void> {
    const { adapter } = this.app.vault;
    if (!configured) this.repository = undefined;
    else if (!this.repository && adapter instanceof FileSystemAdapter) {
      const { findRepository } = await import("./repository.ts");
      this.repository = findRepository(adapter.getBasePath(), this.notes, this.pace);
    }
    if (this.repository) (await import("../git-path.ts")).extendGitPath(this.chosenGit());
    this.gitStamp = await this.repository?.gitStamp();
    this.withoutGit = this.repository ? undefined : NO_REPOSITORY;
  }

  private async readState(): Promise<VaultState> {
    const configured = (await this.readConfig()) !== PLAIN_CONFIG;
    const stateNow = async (): Promise<VaultState> => {
      const { workspace, git } = await this.open();
      return {
        ...(await vaultReport(workspace, git, this.pace)),
        project: this.project(),
        configured,
        withoutGit: this.withoutGit,
      };
    };
    try {
      await this.findGit(configured);
      return await stateNow();
    } catch (error) {
      this.running.signal.throwIfAborted();
      // The notes are still worth showing when git is missing or refuses the folder.
      this.withoutGit = `Git could not be used here (${messageOf(error)}).`;
      return stateNow();
    }
  }

  private async read(): Promise<void> {
    this.timer = undefined;
    this.isReading = true;
    this.isBehind = false;
    this.vaultState = await this.readState().catch(messageOf);
    for (const changed of this.watchers.keys()) await this.pace().then(changed, () => undefined);
    this.isReading = false;
    // A change may have come during the reading, which TypeScript cannot see.
    if (this.isBehind as boolean) this.refresh();
  }
}

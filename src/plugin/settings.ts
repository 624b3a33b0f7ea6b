import { type Plugin, PluginSettingTab, Setting } from "obsidian";

const AT_STARTUP = { nothing: "Nothing", dashboard: "The roadmap", review: "The evening review" };

export interface Settings {
  atStartup: keyof typeof AT_STARTUP;
  countWarnings: boolean;
  /** The git program or its folder. Empty, git is looked for on the PATH. */
  git: string;
}

/** What is missing or of the wrong kind gets its default. What a later version added is kept. */
export function settingsFrom(stored: unknown): Settings {
  const { atStartup, countWarnings, git, ...others } = (stored ?? {}) as Record<string, unknown>;
  return {
    ...others,
    atStartup: atStartup === "dashboard" || atStartup === "review" ? atStartup : "nothing",
    countWarnings: countWarnings !== false,
    git: typeof git === "string" ? git : "",
  };
}

export class SettingsTab extends PluginSettingTab {
  constructor(
    plugin: Plugin,
    private readonly current: () => Settings,
    private readonly change: (changed: Partial<Settings>) => Promise<void>,
  ) {
    super(plugin.app, plugin);
  }

  /** For Obsidian before 1.13, which does not ask for definitions. */
  override display(): void {
    this.containerEl.empty();
    for (const { name, desc, render } of this.getSettingDefinitions())
      render(new Setting(this.containerEl).setName(name).setDesc(desc));
  }

  override getSettingDefinitions() {
    const row = (name: string, desc: string, add: (setting: Setting, settings: Settings) => unknown) => ({
      name,
      desc,
      render: (setting: Setting) => void add(setting, this.current()),
    });
    return [
      row("Open at startup", "What to show when this vault opens.", (setting, { atStartup }) =>
        setting.addDropdown((list) =>
          list
            .addOptions(AT_STARTUP)
            .setValue(atStartup)
            .onChange((value) => this.change({ atStartup: value as Settings["atStartup"] })),
        ),
      ),
      row(
        "Git",
        "Where git is, if it is neither on the app's PATH nor in Homebrew's folders.",
        (setting, { git }) =>
          setting.addText((text) =>
            text.setValue(git).onChange((value) => this.change({ git: value.trim() })),
          ),
      ),
      row("Count warnings", "Show warnings in the status bar, beside errors.", (setting, { countWarnings }) =>
        setting.addToggle((toggle) =>
          toggle.setValue(countWarnings).onChange((value) => this.change({ countWarnings: value })),
        ),
      ),
    ];
  }
}

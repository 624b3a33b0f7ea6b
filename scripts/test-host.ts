// The browser and the imitation of Obsidian that the tests use, with types.
import type { Browser, Page } from "playwright-core";

interface Obsidian {
  start(): Promise<void>;
  sync(): Promise<void>;
  command(id: string): Promise<void>;
  openNote(path: string): Promise<void>;
  close(): void;
}

// The test host has no types, and tsc follows only an import that names its file.
const support = (name: string): Promise<unknown> => import(`../test/support/${name}.ts`);
export const { launchBrowser } = (await support("browser")) as { launchBrowser: () => Promise<Browser> };
export const { openObsidian } = (await support("obsidian")) as {
  openObsidian: (page: Page, folder: string, options: object) => Promise<Obsidian>;
};

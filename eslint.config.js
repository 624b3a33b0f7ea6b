import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import obsidian from "eslint-plugin-obsidianmd";
import globals from "globals";
import typescript from "typescript-eslint";

// A folder imports only from the rows above its own. See docs/architecture.md.
const LAYERS =
  `notes scripture rules reports operations ui system git code workspace gate proofs review plugin
  store clients import crew land watch hooks mcp setup cli`.split(/\s+/);

const above = (folder, other) => LAYERS.indexOf(folder) < LAYERS.indexOf(other);

/** `depth` counts the folders from src/ down to a file, which tells `src/review/` from `src/ui/review/`. */
function importRules(folder, depth) {
  const barred = LAYERS.filter((other) => other !== folder && (above(folder, other) || other === "plugin"));
  const patterns = [
    barred.length > 0 && [
      `^(\\.\\./){${depth}}(${barred.join("|")})/`,
      "Imports point up the layout table only.",
    ],
    above(folder, "system") && ["^(node:|simple-git$)", "This folder does no I/O: have it passed in."],
    folder !== "plugin" && ["^obsidian$", "Only src/plugin imports obsidian."],
    folder !== "store" && ["^(libsql|satteri)$", "Only src/store holds native code."],
  ].filter(Boolean);
  return {
    files: [`src/${folder}/${"*/".repeat(depth - 1)}*.ts`],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: patterns.map(([regex, message]) => ({ regex, message })) },
      ],
      "no-restricted-syntax": [
        "error",
        ...patterns.map(([regex, message]) => ({
          selector: `ImportExpression[source.value=/${regex.replaceAll("/", "\\u002F")}/]`,
          message,
        })),
      ],
    },
  };
}

const raised = (level) => (level === "warn" ? "error" : level);

const asErrors = (config) => ({
  ...config,
  rules: Object.fromEntries(
    Object.entries(config.rules ?? {}).map(([name, entry]) => [name, [entry].flat().map(raised)]),
  ),
});

export default defineConfig(
  { ignores: ["dist", ".cache", "test/**/fixtures"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  // The rules of Obsidian's plugin directory, each as an error.
  {
    files: ["src/{plugin,ui}/**/*.ts"],
    extends: obsidian.configs.recommended.filter(({ language }) => !language).map(asErrors),
  },
  // The HTML review draws with this too, and has no `createEl`.
  { files: ["src/ui/dom.ts"], rules: { "obsidianmd/prefer-create-el": "off" } },
  {
    files: ["manifest.json"],
    languageOptions: { parser: typescript.parser, parserOptions: { extraFileExtensions: [".json"] } },
    plugins: { obsidianmd: obsidian },
    rules: { "obsidianmd/validate-manifest": "error" },
  },
  { files: ["test/**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["src/**/*.ts", "scripts/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  LAYERS.flatMap((folder) => [1, 2, 3, 4].map((depth) => importRules(folder, depth))),
  {
    files: ["test/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "CallExpression[callee.property.name='toMatchObject'] Property > Literal[regex]",
          message: "In toMatchObject a bare pattern matches any text. Use expect.stringMatching.",
        },
      ],
    },
  },
);

import { writeFileSync } from "node:fs";
import { commandsPage } from "./docs/commands.ts";
import { jsonSchema } from "./docs/json-schema.ts";
import { rulesPage } from "./docs/rules.ts";

writeFileSync("docs/commands.md", await commandsPage());
writeFileSync("docs/rules.md", await rulesPage());
writeFileSync("vault-template/nw-kb.schema.json", jsonSchema());

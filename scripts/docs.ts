import { writeFileSync } from "node:fs";
import { jsonSchema } from "./docs/json-schema.ts";
import { rulesPage } from "./docs/rules.ts";

writeFileSync("docs/rules.md", await rulesPage());
writeFileSync("vault-template/nw-kb.schema.json", jsonSchema());

// `tsx scripts/follow.ts PAGE FOLDER`: follows a page of the manual in a scratch folder, with the nw-kb on the PATH.
import { readFileSync } from "node:fs";
import { follow } from "./docs/examples.ts";

const [page = "", folder = ""] = process.argv.slice(2);
const complaints = follow(readFileSync(page, "utf8"), folder, process.env);
for (const complaint of complaints) console.error(complaint);
process.exitCode = complaints.length > 0 ? 1 : 0;

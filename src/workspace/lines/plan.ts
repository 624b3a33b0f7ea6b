import type { Plan } from "../../scripture/query/states.ts";
import type { BareScripture } from "../../scripture/scripture.ts";
import type { DiskWorkspace } from "../workspace.ts";
import { holdsClaim } from "./given-back.ts";
import { planIn } from "./taken.ts";
import { viewAcrossLines } from "./view.ts";

/** The plan for those who do not open the crew's database. A claim counts even while git has put its note back. */
export async function planAcrossLines<Part extends BareScripture>(
  workspace: DiskWorkspace,
  reading: Promise<Part>,
): Promise<Plan<Part>> {
  const view = await viewAcrossLines(workspace, reading);
  const [{ ready }, { scripture, lines }] = [await planIn(view), view];
  const places = lines.flatMap(({ place }) => place ?? []);
  const claims = await Promise.all(
    ready.map(({ path }) => Promise.all(places.map((place) => holdsClaim(place, scripture.config, path)))),
  );
  return { scripture, ready: ready.filter((_, at) => !claims[at]?.includes(true)) };
}

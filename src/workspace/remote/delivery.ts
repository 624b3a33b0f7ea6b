// How far an act of the architect's has come on its way to the agent that waits for it.
import { knownCrewPlace } from "../crew-place.ts";
import type { Place } from "../place.ts";
import { actsOf, unsentActs } from "./acts.ts";

export interface Delivery {
  /**
   * `waiting`: written on this machine. `unsent`: kept here, since the remote was out of reach. `sent`: on the remote.
   * `heard`: written in the agent's worktree on its own machine.
   */
  readonly state: "waiting" | "unsent" | "sent" | "heard";
  /** A sentence for the architect. */
  readonly text: string;
}

/** For the last act on the note at this path of the vault, as of the last exchange. Starts no process. */
export function deliveryOf(place: Place, path: string): Delivery {
  const crewPlace = knownCrewPlace(place);
  const act = crewPlace && actsOf(crewPlace).findLast((one) => one.path === place.prefix + path);
  const remote = crewPlace?.remote;
  if (!act || !remote) {
    const others = remote ? ", and on another machine after its next sync" : "";
    return {
      state: "waiting",
      text: `No agent has heard yet. One that waits for it here is told at its next hook${others}.`,
    };
  }
  if (act.heard) return { state: "heard", text: `It has reached ${act.heard}.` };
  return unsentActs(crewPlace).some(({ id }) => id === act.id)
    ? {
        state: "unsent",
        text: `It has not reached ${remote} yet. It is kept, and goes with the next review or \`nw-kb sync\`.`,
      }
    : { state: "sent", text: `It is on ${remote}, and reaches the agent when its machine next syncs.` };
}

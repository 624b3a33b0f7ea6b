import { clock, dayName } from "../../reports/review/wording.ts";

export interface Tick {
  readonly x: number;
  readonly text: string;
  readonly midnight: boolean;
}

const MINUTES_IN_DAY = 1440;
const STEPS = [5, 10, 15, 30, 60, 120, 180, 360, 720, MINUTES_IN_DAY];
const ROOM = 72;

/** Round local times between two moments, far enough apart for their names. */
export function ticksOf(from: number, to: number, width: number): Tick[] {
  const least = (ROOM * (to - from)) / 60_000 / width;
  const step =
    STEPS.find((minutes) => minutes >= least) ?? Math.ceil(least / MINUTES_IN_DAY) * MINUTES_IN_DAY;
  const ticks: Tick[] = [];
  // Counting wall-clock minutes keeps the ticks on the hour across a change of daylight saving time.
  for (let minutes = 0, last = from - 1; ; minutes += step) {
    const time = new Date(from).setHours(0, minutes, 0, 0);
    if (time > to) return ticks;
    if (time <= last) continue;
    last = time;
    const midnight = minutes % MINUTES_IN_DAY === 0;
    const x = ((time - from) / (to - from)) * width;
    ticks.push({ x, midnight, text: midnight ? dayName(time) : clock(time) });
  }
}

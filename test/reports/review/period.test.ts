import { afterEach, expect, test, vi } from "vitest";
import { readPeriod } from "../../../src/reports/review/period.ts";
import { timestampOf } from "../../../src/scripture/dates.ts";

afterEach(() => vi.unstubAllEnvs());

/** On the Monday after New York's clocks went forward. */
function read(since, until = "now") {
  vi.stubEnv("TZ", "America/New_York");
  const { from, to } = readPeriod(since, until, Date.parse("2027-03-15T09:00"));
  return [from, to].map((time) => timestampOf(new Date(time)).slice(5, 16)).join(" ");
}

test.each([
  ["12h", "now", "03-14T21:00 03-15T09:00"],
  ["2 days ago", "now", "03-13T08:00 03-15T09:00"],
  ["Yesterday", "yesterday", "03-14T00:00 03-15T00:00"],
  ["fri", "Saturday", "03-12T00:00 03-14T00:00"],
  ["18:00", "today", "03-14T18:00 03-15T09:00"],
  ["1 March 2027", "2027-03-02T12:00Z", "03-01T00:00 03-02T07:00"],
])("from %s to %s", (since, until, expected) => expect(read(since, until)).toBe(expected));

test.each([
  ["12", "now", /Cannot read/],
  ["03/04/2027", "now", /either number/],
  ["2027-04-01", "now", /future/],
  ["today", "friday", /earlier one first/],
])("refuses %s to %s", (since, until, cause) => expect(() => read(since, until)).toThrow(cause));

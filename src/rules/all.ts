import { actUnconfirmed } from "./act-unconfirmed.ts";
import { anchorBroken } from "./anchor-broken.ts";
import { arcPremature } from "./arc-premature.ts";
import { arcUnfinished } from "./arc-unfinished.ts";
import { citationBroken } from "./citation-broken.ts";
import { citationOutdated } from "./citation-outdated.ts";
import { codeMissing } from "./code-missing.ts";
import { criterionUnproven } from "./criterion-unproven.ts";
import { frontmatterInvalid } from "./frontmatter-invalid.ts";
import { goalpostMoved } from "./goalpost-moved.ts";
import { idDuplicate } from "./id-duplicate.ts";
import { ledgerStale } from "./ledger-stale.ts";
import { linkAmbiguous } from "./link-ambiguous.ts";
import { linkBroken } from "./link-broken.ts";
import { mergeMarker } from "./merge-marker.ts";
import { propertyInvalid } from "./property-invalid.ts";
import { recordRewritten } from "./record-rewritten.ts";
import { relationCycle } from "./relation-cycle.ts";
import { relationInvalid } from "./relation-invalid.ts";
import type { Rule } from "./rule.ts";
import { secret } from "./secret.ts";
import { sectionMissing } from "./section-missing.ts";

export const RULES: readonly Rule[] = [
  linkBroken,
  anchorBroken,
  linkAmbiguous,
  idDuplicate,
  frontmatterInvalid,
  mergeMarker,
  propertyInvalid,
  sectionMissing,
  relationInvalid,
  relationCycle,
  criterionUnproven,
  arcUnfinished,
  arcPremature,
  goalpostMoved,
  recordRewritten,
  secret,
  actUnconfirmed,
  ledgerStale,
  codeMissing,
  citationBroken,
  citationOutdated,
];

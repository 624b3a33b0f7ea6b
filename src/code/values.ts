const NUMBER = /^(0x[\da-f]+|0b[01]+|0o[0-7]+|\d+\.?\d*(?:e[-+]?\d+)?)(?:[ulfn]+|[iuf](?:\d+|size))?$/i;

/** From the operator that binds least. */
const OPERATORS: readonly (readonly [RegExp, (a: number, b: number) => number])[] = [
  [/<</, (a, b) => a * 2 ** b],
  [/(?<!e)\+/, (a, b) => a + b],
  [/(?<!\*)\*(?!\*)/, (a, b) => a * b],
  [/\*\*/, (a, b) => a ** b],
];

function numberOf(text: string): number {
  for (const [operator, apply] of OPERATORS) {
    const parts = text.split(operator);
    if (parts.length > 1) return parts.map(numberOf).reduce(apply);
  }
  return text.startsWith("-") ? -numberOf(text.slice(1)) : Number(NUMBER.exec(text)?.[1]);
}

/**
 * A value in one spelling, so that `0x400`, `1_024u`, `1,024` and `(1 << 10)` are equal. Undefined unless it is a
 * number, a string or a truth value that can be told without running the code.
 */
export function literalOf(written: string): string | undefined {
  const text = written.trim().replace(/ as const$/, "");
  const string = /^(["'`])([^"'`$\\]*)\1$/.exec(text)?.[2];
  if (string !== undefined) return string;
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase();
  const number = numberOf(text.replace(/^\((.*)\)$/, "$1").replace(/[\s_,']/g, ""));
  return Number.isFinite(number) ? String(number) : undefined;
}

import { expect, test } from "vitest";
import { maskAdded, maskSecrets } from "../../src/notes/secrets.ts";
import { brief } from "../../src/scripture/phrases.ts";
import { SECRETS, TOKEN } from "../support/secrets.ts";

test.each(Object.entries(SECRETS))("a %s is masked, in prose and in JSON", (_, [front, secret, back]) => {
  const [text, masked] = [secret, "REDACTED"].map((middle) => `Used\n${front}${middle}${back}, twice.`);
  expect(maskSecrets(text)).toBe(masked);
  expect(maskSecrets(masked)).toBe(masked);
  expect(JSON.parse(maskSecrets(JSON.stringify({ text })))).toEqual({ text: masked });
});

test.each([
  "Fixed in 41b721b9c0ffee41b721b9c0ffee41b721b9c0ff, see dec-test-the-lockout-without-the-mail-server.",
  "AbstractSingletonProxyFactoryBean and src/Components/CheckoutForm/PaymentDetails.tsx",
  "postgres://postgres:postgres@db/test, mysql://app:hunter22@localhost/shop and postgres://app:$PASSWORD@db/x",
  '{"url":"postgres://db:5432","owner":"kim@example.com"}',
  "AWS account_id = 123456789012, with AKIAIOSFODNN7EXAMPLE",
])("no secret is in %s", (text) => expect(maskSecrets(text)).toBe(text));

test("colours, emphasis and cutting short hide no secret", () => {
  for (const mark of ["_", "__", "*", "~~", "==", "`"])
    for (const text of [`${mark}X${mark}`, `${mark}Use X${mark}.`, `${mark}X is it${mark}`])
      expect(maskSecrets(text.replace("X", TOKEN))).toBe(text.replace("X", "REDACTED"));
  expect(maskSecrets(`\x1b[32m${TOKEN}\x1b[0m`)).toBe("\x1b[32mREDACTED\x1b[0m");
  expect(brief(`GH=${TOKEN}`, 40)).toBe("GH=REDACTED");
});

test("a note keeps what it held, and a false alarm that is marked; a report keeps neither", () => {
  expect(maskAdded(TOKEN, `${TOKEN} more`)).toBe(`${TOKEN} more`);
  for (const text of [`${TOKEN} <!-- not-a-secret -->`, `# not-a-secret\n${TOKEN}\n`]) {
    expect(maskAdded("", text)).toBe(text);
    expect(maskSecrets(text)).not.toContain(TOKEN);
  }
  expect(maskAdded("", `not-a-secret\n\n${TOKEN}`)).not.toContain(TOKEN);
});

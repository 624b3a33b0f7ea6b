// Made up, and put together here so that no file of the project holds one.
const random = (length) => "Xq7Lm2Pw9Rt4".repeat(30).slice(0, length);

export const TOKEN = `ghp_${random(36)}`;

const KEY_LINES = [`MI${random(62)}`, random(64), random(64), "Zm9v"].join("\n");
const [BEGIN, END] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);

/** What stands before a secret, the secret, and what follows it. */
export const SECRETS = {
  github: ["", TOKEN, ""],
  gitlab: ["", `glpat-${random(9)}-${random(10)}`, ""],
  slack: ["", ["xoxb", "123456789012", "1234567890123", random(24)].join("-"), ""],
  anthropic: ["", `sk-ant-oat01-${random(95)}`, ""],
  stripe: ["", `sk_live_${random(24)}`, ""],
  databricks: ["", `dapi${"0a1b2c3d".repeat(4)}`, ""],
  "aws key id": ["", `AKIA${random(16).toUpperCase()}`, ""],
  "aws secret": ["SecretAccessKey: ", `${random(13)}/${random(13)}/${random(12)}`, ""],
  password: ["postgres://app:", "hunter22", "@db.example.net/shop"],
  "private key": ["", [BEGIN, KEY_LINES, END].join("\n"), ""],
  "private key without its start": ["", [KEY_LINES, END].join("\n"), ""],
  "private key that is cut off": ["", [BEGIN, KEY_LINES.slice(0, -5)].join("\n"), ""],
};

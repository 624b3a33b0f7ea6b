// The real client under the watch on one machine, and the architect on another.
import { expect, test } from "vitest";
import { bash, describeWithClient, sandbox, say, until } from "../../support/client.ts";
import { chunk } from "../../support/crew.ts";
import { pushedProject } from "../../support/remote.ts";

describeWithClient("the watch on a server", () => {
  test("wakes its agent with the laptop's answer, and with its mail", { timeout: 400_000 }, async () => {
    const { clone, document } = pushedProject({ "vault/chunks/chunk-a.md": chunk() });
    const [server, laptop] = [clone("server"), clone("laptop")];
    server.git("config", "nw-kb.backoff", "2s");
    const box = await sandbox(server);
    const ask = 'nw-kb next --claim && nw-kb new question "Which store?" --id ask-store blocks=chunk-a';
    const model = box.agent(server, bash(ask), say("I wait for the answer."));
    box.trust(server.root, true);
    await model.kb("watch", "start", "ada");
    const watchOfAda = () =>
      document()
        .machines.flatMap(({ members }) => members)
        .find(({ name }) => name === "ada")?.watch;
    await until(
      () => laptop.json("review").needs.questions.length > 0 && watchOfAda() === "idle",
      watchOfAda,
    );

    model.script(bash("nw-kb new question 'And the port?' blocks=chunk-a"), say("I wait again."));
    laptop.kb("review", "answer", "ask-store", "Take Redis.");
    expect((await model.hears("Take Redis.")).latest).toContain("ask-store");
    laptop.kb("send", "ada", "Good night.");
    await model.hears("Good night.");

    await model.kb("watch", "stop", "ada", "--now");
    await until(() => watchOfAda() === "off", watchOfAda);
  });
});

const words = process.argv.slice(2);

// A hook runs on every tool call, so it does without the command line's grammar.
if (/^hook( --client [a-z]+)?$/.test(words.join(" ")))
  void import("./hook.ts").then(({ runHook }) => runHook(words[2]));
else void import("./program.ts").then(({ runProgram }) => runProgram(words));

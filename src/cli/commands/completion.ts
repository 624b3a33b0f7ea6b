import { Argument } from "commander";
import { type Call, type CliCommand, textOrStdin } from "../command.ts";
import { print } from "../output.ts";

// Each hands the line so far to `--complete` on standard input, and takes the answer as text, never as shell code.
const SCRIPTS = {
  bash: `_nw_kb() {
  local line=\${COMP_LINE:0:COMP_POINT} choice
  local word=\${line##* }
  COMPREPLY=()
  while IFS= read -r choice; do
    [[ $word == *=* && $COMP_WORDBREAKS == *=* ]] && choice=\${choice#*=}
    printf -v choice %q "$choice"
    [[ $choice == *= ]] || choice+=' '
    COMPREPLY+=("$choice")
  done < <(printf %s "$line" | nw-kb completion bash --complete 2>/dev/null)
}
complete -o nospace -o default -F _nw_kb nw-kb
`,
  zsh: `_nw_kb() {
  local -a choices=(\${(f)"$(print -rn -- "\${words[1,CURRENT-1]} $PREFIX" | nw-kb completion zsh --complete 2>/dev/null)"})
  (( $#choices )) || { _files; return }
  compadd -S '' -- \${(M)choices:#*=}
  compadd -- \${choices:#*=}
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _nw_kb nw-kb
`,
  fish: `function __nw_kb
  commandline -cp | nw-kb completion fish --complete 2>/dev/null | string match '*'
  or __fish_complete_path (commandline -ct)
end
complete -c nw-kb -f -a '(__nw_kb)'
`,
};

export function define(command: CliCommand): void {
  command
    .description("print a script that completes commands, options, ids and properties")
    .addArgument(new Argument("<shell>", "the shell that will load it").choices(Object.keys(SCRIPTS)))
    .option("--complete", "read a command line on standard input, and list what may come next")
    .examples(
      "nw-kb completion bash >> ~/.bashrc",
      "nw-kb completion zsh >> ~/.zshrc",
      "nw-kb completion fish > ~/.config/fish/completions/nw-kb.fish",
    )
    .answer(async (call: Call<{ complete?: boolean }>, shell: keyof typeof SCRIPTS) => {
      if (!call.options.complete) return { json: { script: SCRIPTS[shell] }, text: SCRIPTS[shell] };
      const { complete } = await import("../complete.ts");
      const choices = await complete(textOrStdin("-").replace(/\n$/, ""));
      print(choices.flatMap((choice) => (/\p{Cc}/u.test(choice) ? [] : `${choice}\n`)).join(""));
      return undefined;
    });
}

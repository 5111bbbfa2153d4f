import { spawn } from "node:child_process";

function startGrove(words, cwd) {
  const [program, ...first] = GROVE.command;
  const env = { ...process.env, GROVE_HOME: GROVE.home };
  const child = spawn(program, [...first, ...words], { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
  child.stdin.on("error", () => {});
  child.stdout.setEncoding("utf8");
  return child;
}

// Gives { context, notice }: text for the model, and a line for the person. It never throws.
function askHook(event) {
  return new Promise((resolve) => {
    const child = startGrove(["hook", "--home", GROVE.home]);
    let printed = "";
    child.stdout.on("data", (text) => (printed += text));
    child.on("error", () => resolve({ notice: `Grove is down: ${GROVE.command[0]} cannot be run.` }));
    child.on("close", () => {
      try {
        const reply = JSON.parse(printed);
        resolve({ context: reply.hookSpecificOutput?.additionalContext, notice: reply.systemMessage });
      } catch {
        resolve({});
      }
    });
    child.stdin.end(JSON.stringify(event));
  });
}

const opened = new Set();

// What goes with one prompt. The hook knows whether a resumed conversation has had its brief.
async function memoryFor(conversation, prompt, notify) {
  const answers = [];
  if (!opened.has(conversation.session_id)) {
    opened.add(conversation.session_id);
    answers.push(await askHook({ ...conversation, hook_event_name: "SessionStart", source: "resume" }));
  }
  answers.push(await askHook({ ...conversation, hook_event_name: "UserPromptSubmit", prompt }));
  const notice = answers.findLast((answer) => answer.notice)?.notice;
  if (notice) notify(notice);
  return answers.flatMap((answer) => answer.context ?? []).join("\n");
}

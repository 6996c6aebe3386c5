// Written by `interlock install`, which replaces it on an upgrade. It passes events to Interlock's hooks.

/** The folder of Interlock's programs. If it is empty, they are looked for on PATH, and then in KEPT_IN. */
const BINARIES: string = "";
/** From the home folder: where `interlock install` keeps the programs of an npm package. */
const KEPT_IN = ".local/share/interlock/bin";
const LONGEST_WAIT_MS = 10_000;

type Hook = "pre-tool-use" | "post-tool-use" | "session-start" | "user-prompt" | "stop";

interface HookEvent {
  hook_event_name: "PreToolUse" | "PostToolUse" | "SessionStart" | "UserPromptSubmit" | "Stop";
  session_id: string;
  cwd: string;
  agent_id?: string | undefined;
  is_unattended?: boolean;
  source?: "compact" | undefined;
  prompt?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: unknown;
  tool_response?: unknown;
  exit_code?: number | undefined;
  duration_ms?: number | undefined;
  tokens?: number | undefined;
  token_limit?: number | undefined;
}

interface HookReply {
  decision: "pass" | "ask" | "deny";
  reason?: string;
  /** The id of the request that a refusal waits on, or that an answer has approved. */
  request?: string;
  input?: Record<string, unknown>;
  result?: unknown;
  context?: string;
  notice?: string;
  /** No hook was found. */
  isUnchecked?: boolean;
}

/** Undefined for a teammate who has a project's copy of this file, but not Interlock. */
async function findBinaries(): Promise<string | undefined> {
  const { existsSync } = await import("node:fs");
  const folders = [...(process.env["PATH"] ?? "").split(":"), `${process.env["HOME"]}/${KEPT_IN}`];
  const hasPrograms = (folder: string) => ["interlock", "pre-tool-use"].every((name) => existsSync(`${folder}/${name}`));
  return BINARIES || folders.filter((folder) => folder.startsWith("/")).find(hasPrograms);
}

async function output(program: string, agent: string, input: string): Promise<string> {
  const { execFile } = await import("node:child_process");
  const options = { timeout: LONGEST_WAIT_MS, maxBuffer: 1 << 28 };
  return new Promise((resolve, reject) => {
    const child = execFile(program, ["--agent", agent], options, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
    // A hook that ends without reading is reported above.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Never throws. A call that can't be checked is refused, and any other failure is a notice. */
async function runHook(hook: Hook, agent: string, event: HookEvent): Promise<HookReply> {
  try {
    const folder = await findBinaries();
    if (folder === undefined && process.env["INTERLOCK_REQUIRED"] !== "1") {
      const notice = "Interlock is registered here, but its programs were not found, so it guards nothing.";
      return hook === "session-start" ? { decision: "pass", notice } : { decision: "pass", isUnchecked: true };
    }
    if (folder === undefined) {
      throw new Error("it is not on PATH, and INTERLOCK_REQUIRED is 1");
    }
    const reply = JSON.parse(await output(`${folder}/${hook}`, agent, JSON.stringify(event))) as HookReply;
    if (!["pass", "ask", "deny"].includes(reply.decision)) {
      throw new Error(`${hook} gave no decision`);
    }
    return reply;
  } catch (error) {
    const cause = `${error instanceof Error ? error.message : String(error)}. \`interlock doctor\` can say more.`;
    return hook === "pre-tool-use"
      ? { decision: "deny", reason: `Interlock refused this call because it couldn't check it: ${cause}` }
      : { decision: "pass", notice: `Interlock: ${cause}` };
  }
}

/** When each running call started, so that a change from before it isn't taken for its own. */
const callStarts = new Map<string, number>();

function durationOf(call: string): number | undefined {
  const start = callStarts.get(call);
  callStarts.delete(call);
  return start === undefined ? undefined : Date.now() - start;
}

/**
 * The inputs that have passed, each with its call as it then stood. A user's and a project's copy of this file share
 * it, so that the second neither asks again nor holds what the first has rewritten.
 */
const passed = ((globalThis as Record<symbol, unknown>)[Symbol.for("interlock.passed")] ??= new WeakMap()) as WeakMap<
  object,
  string
>;

function hasPassed(call: string, input: object): boolean {
  return passed.get(input) === JSON.stringify([call, input]);
}

/** The tool gets this very input, so it is changed in place. */
function letPass(call: string, input: object, reply: HookReply): void {
  Object.assign(input, reply.input);
  if (reply.isUnchecked !== true) {
    passed.set(input, JSON.stringify([call, input]));
  }
}

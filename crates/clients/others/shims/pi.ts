import type { ExtensionAPI, ExtensionContext, ToolResultEventResult } from "@earendil-works/pi-coding-agent";

/** What pi keeps free of the window, by default. */
const RESERVED_TOKENS = 16_384;

interface Question {
  question: string;
  options: { label: string }[];
}

type Details = Omit<HookEvent, "session_id" | "cwd">;

async function send(hook: Hook, ctx: ExtensionContext, details: Details): Promise<HookReply> {
  const session = { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, is_unattended: !ctx.hasUI };
  const reply = await runHook(hook, "pi", { ...session, ...details });
  if (reply.notice && ctx.hasUI) {
    ctx.ui.notify(reply.notice, "info");
  } else if (reply.notice) {
    process.stderr.write(`${reply.notice}\n`);
  }
  return reply;
}

/** Shows Interlock's dialog about a request, and returns the hook's reply to the answer. */
async function ask(request: string, call: string, ctx: ExtensionContext): Promise<HookReply | undefined> {
  const dialog = { tool_name: "interlock dialog", tool_use_id: `${call} dialog` };
  const naming = { questions: [{ question: request }] };
  const { input } = await send("pre-tool-use", ctx, { hook_event_name: "PreToolUse", ...dialog, tool_input: naming });
  const [shown] = (input?.["questions"] ?? []) as Question[];
  const label = shown && (await ctx.ui.select(shown.question, shown.options.map((option) => option.label)));
  if (label === undefined) {
    return undefined;
  }
  const answer = { ...dialog, tool_input: input, tool_response: { answers: [[label]] } };
  return send("post-tool-use", ctx, { hook_event_name: "PostToolUse", ...answer });
}

export default function interlock(pi: ExtensionAPI): void {
  const briefings: string[] = [];

  async function start(ctx: ExtensionContext, source?: "compact"): Promise<void> {
    const { context } = await send("session-start", ctx, { hook_event_name: "SessionStart", source });
    briefings.splice(0, briefings.length, ...(context ? [context] : []));
  }

  pi.on("session_start", (_event, ctx) => start(ctx));
  pi.on("session_compact", (_event, ctx) => start(ctx, "compact"));

  pi.on("before_agent_start", async (event, ctx) => {
    // Another extension's message can start a run too, and is no prompt.
    const prompt = event.messageType === "custom" ? "" : event.prompt;
    const { context } = await send("user-prompt", ctx, { hook_event_name: "UserPromptSubmit", prompt });
    const content = [...briefings.splice(0), ...(context ? [context] : [])].join("\n\n");
    return content ? { message: { customType: "interlock", content, display: false } } : undefined;
  });

  pi.on("tool_call", async (event, ctx) => {
    if (hasPassed(event.toolCallId, event.input)) {
      callStarts.set(event.toolCallId, Date.now());
      return undefined;
    }
    const call = { tool_name: event.toolName, tool_use_id: event.toolCallId, tool_input: event.input };
    const check = () => send("pre-tool-use", ctx, { hook_event_name: "PreToolUse", ...call });
    let reply = await check();
    if (reply.decision === "deny" && reply.request && ctx.hasUI) {
      const outcome = await ask(reply.request, event.toolCallId, ctx);
      reply = outcome?.request ? await check() : { ...reply, reason: outcome?.context ?? reply.reason ?? "" };
    }
    const reason = reply.reason ?? "";
    const isConfirmed = async () => ctx.hasUI && (await ctx.ui.select(reason, ["No", "Yes"])) === "Yes";
    if (reply.decision === "deny" || (reply.decision === "ask" && !(await isConfirmed()))) {
      return { block: true, reason };
    }
    letPass(event.toolCallId, event.input, reply);
    callStarts.set(event.toolCallId, Date.now());
    return undefined;
  });

  pi.on("tool_result", async (event, ctx) => {
    const usage = ctx.getContextUsage();
    const { content, structuredContent } = event;
    const reply = await send("post-tool-use", ctx, {
      hook_event_name: "PostToolUse",
      tool_name: event.toolName,
      tool_use_id: event.toolCallId,
      tool_input: event.input,
      tool_response: { content, structuredContent },
      exit_code: (structuredContent as { exit_code?: number } | undefined)?.exit_code,
      duration_ms: durationOf(event.toolCallId),
      tokens: usage?.tokens == null ? undefined : Math.round(usage.tokens),
      token_limit: usage && Math.max(0, usage.contextWindow - RESERVED_TOKENS),
    });
    const notes = [...briefings.splice(0), ...(reply.context ? [reply.context] : [])];
    if (reply.result === undefined && notes.length === 0) {
      return undefined;
    }
    const result = (reply.result ?? { content, structuredContent }) as Required<ToolResultEventResult>;
    return { ...result, content: [...result.content, ...notes.map((text) => ({ type: "text" as const, text }))] };
  });

  pi.on("agent_end", async (_event, ctx) => {
    await send("stop", ctx, { hook_event_name: "Stop" });
  });
}

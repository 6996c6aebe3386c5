import type { Plugin } from "@opencode-ai/plugin";

/** OpenCode keeps room for a reply, but never more than this. */
const MOST_RESERVED_TOKENS = 32_000;

type Details = Omit<HookEvent, "session_id" | "cwd">;

/** An MCP server's result comes as it is, with `content` in place of `output`. */
interface ToolOutput {
  output?: string;
  content?: unknown[];
  metadata?: { exit?: number | null; answers?: unknown };
}

export const Interlock: Plugin = async ({ client, directory }) => {
  const parents = new Map<string, string>();
  const tokens = new Map<string, number>();
  const limits = new Map<string, number>();
  /** What each session was told at its start and at its latest prompt. */
  const briefings = new Map<string, string | undefined>();
  const reminders = new Map<string, string | undefined>();
  /** What the model is shown of each call that failed, by the id of its part. */
  const failures = new Map<string, string>();

  const leadOf = (session: string): string => {
    const parent = parents.get(session);
    return parent === undefined ? session : leadOf(parent);
  };

  async function send(hook: Hook, session: string, details: Details): Promise<HookReply> {
    const agent_id = parents.has(session) ? session : undefined;
    const reply = await runHook(hook, "opencode", { session_id: leadOf(session), agent_id, cwd: directory, ...details });
    if (reply.notice) {
      // There is no terminal to show it under `opencode run`.
      client.tui.showToast({ body: { message: reply.notice, variant: "info" } }).catch(() => {});
    }
    return reply;
  }

  async function start(session: string, source?: "compact"): Promise<void> {
    briefings.set(session, (await send("session-start", session, { hook_event_name: "SessionStart", source })).context);
  }

  async function masked(session: string, call: string, output: string): Promise<string> {
    // Under a name of its own, since the call may never have run.
    const failure = { tool_name: "interlock failure", tool_use_id: call, tool_input: {}, tool_response: { output } };
    const reply = await send("post-tool-use", session, { hook_event_name: "PostToolUse", ...failure });
    return [(reply.result as ToolOutput | undefined)?.output ?? output, reply.context ?? []].flat().join("\n\n");
  }

  return {
    async event({ event }) {
      if (event.type === "session.created" && event.properties.info.parentID) {
        parents.set(event.properties.info.id, event.properties.info.parentID);
      } else if (event.type === "message.updated" && event.properties.info.role === "assistant") {
        const { sessionID, tokens: counts } = event.properties.info;
        const used = counts.input + counts.cache.read + counts.cache.write;
        // A reply starts with no count.
        tokens.set(sessionID, used || (tokens.get(sessionID) ?? 0));
      } else if (event.type === "session.compacted" && !parents.has(event.properties.sessionID)) {
        await start(event.properties.sessionID, "compact");
      } else if (event.type === "session.idle" && !parents.has(event.properties.sessionID)) {
        await send("stop", event.properties.sessionID, { hook_event_name: "Stop" });
      }
    },

    async "chat.message"({ sessionID }, { parts }) {
      // A subagent's prompt is the model's own text.
      if (parents.has(sessionID)) {
        return;
      }
      if (!briefings.has(sessionID)) {
        await start(sessionID);
      }
      const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n");
      const { context } = await send("user-prompt", sessionID, { hook_event_name: "UserPromptSubmit", prompt });
      reminders.set(sessionID, context);
    },

    async "experimental.chat.system.transform"({ sessionID, model }, { system }) {
      if (sessionID !== undefined) {
        const reserved = Math.min(model.limit.output || MOST_RESERVED_TOKENS, MOST_RESERVED_TOKENS);
        limits.set(sessionID, Math.max(0, model.limit.context - reserved));
        system.push(...[briefings.get(leadOf(sessionID)), reminders.get(sessionID)].flatMap((text) => text ?? []));
      }
    },

    // No hook runs after a call that fails, so its text is masked on the way to the model.
    async "experimental.chat.messages.transform"(_input, { messages }) {
      for (const part of messages.flatMap(({ parts }) => parts)) {
        if (part.type === "tool" && part.state.status === "error") {
          part.state.error = failures.get(part.id) ?? (await masked(part.sessionID, part.callID, part.state.error));
          failures.set(part.id, part.state.error);
        }
      }
    },

    async "shell.env"({ sessionID }, { env }) {
      if (sessionID !== undefined) {
        env["OPENCODE_SESSION_ID"] = leadOf(sessionID);
      }
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (!hasPassed(callID, args)) {
        const call = { tool_name: tool, tool_use_id: callID, tool_input: args };
        const reply = await send("pre-tool-use", sessionID, { hook_event_name: "PreToolUse", ...call });
        if (reply.decision !== "pass") {
          throw new Error(reply.reason);
        }
        letPass(callID, args, reply);
      }
      callStarts.set(callID, Date.now());
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, given) {
      const result: ToolOutput = given ?? {};
      const reply = await send("post-tool-use", sessionID, {
        hook_event_name: "PostToolUse",
        tool_name: tool,
        tool_use_id: callID,
        tool_input: args,
        tool_response: { output: result.output, content: result.content, answers: result.metadata?.answers },
        exit_code: result.metadata?.exit ?? undefined,
        duration_ms: durationOf(callID),
        tokens: tokens.get(sessionID),
        token_limit: limits.get(sessionID),
      });
      Object.assign(result, reply.result);
      if (reply.context && result.content) {
        result.content.push({ type: "text", text: reply.context });
      } else if (reply.context) {
        result.output = `${result.output ?? ""}\n\n${reply.context}`;
      }
    },
  };
};

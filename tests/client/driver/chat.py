"""Copilot CLI, OpenCode and pi, over the Chat Completions API."""

import json
import time

from .agent import INPUT_TOKENS, OUTPUT_TOKENS, Agent, Launch
from .script import API_KEY, Json, text_of
from .server import Response, data_events, document

WINDOW = 128000
LONGEST_REPLY = 4096


class ChatAgent(Agent):
    def shell_input(self, command: str) -> Json:
        return {"command": command}

    def arguments_with(self, headless_word: str) -> list[str]:
        return self.arguments if self.has_terminal else [headless_word, self.prompt, *self.arguments]

    def answer(self, route: str, request: Json) -> Response | None:
        if route != "/v1/chat/completions":
            return None
        for seen in request["messages"]:
            if seen["role"] == "tool":
                self.script.close_call(seen["tool_call_id"], text_of(seen["content"]))
            elif seen["role"] != "assistant":
                self.script.note(text_of(seen["content"]))
        # A request without tools is housekeeping, such as naming the session.
        step: Json = self.script.next_step() if request.get("tools") else {"text": "untitled"}
        message = self.message_for(step)
        tokens = step.get("tokens", INPUT_TOKENS)
        usage = {"prompt_tokens": tokens, "completion_tokens": OUTPUT_TOKENS, "total_tokens": tokens + OUTPUT_TOKENS}
        ending = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        head = {"id": f"chatcmpl-{time.time_ns()}", "created": int(time.time()), "model": request["model"]}
        if not request.get("stream"):
            choice = {**ending, "message": message}
            return document({**head, "object": "chat.completion", "choices": [choice], "usage": usage})
        head["object"] = "chat.completion.chunk"
        chunks = [
            {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
            {**head, "choices": [{**ending, "delta": {}}], "usage": usage},
        ]
        return data_events([*map(json.dumps, chunks), "[DONE]"])

    def message_for(self, step: Json) -> Json:
        if "text" in step:
            return {"role": "assistant", "content": step["text"]}
        if "shell" in step:
            step = {"tool": "bash", "input": {**self.shell_input(step["shell"]), **step.get("input", {})}}
        call_id = self.script.open_call(step["tool"], step["input"])
        function = {"name": step["tool"], "arguments": json.dumps(step["input"])}
        call = {"index": 0, "id": call_id, "type": "function", "function": function}
        return {"role": "assistant", "content": None, "tool_calls": [call]}


class Copilot(ChatAgent):
    def shell_input(self, command: str) -> Json:
        return {"command": command, "description": "Run a command"}

    def launch(self, url: str) -> Launch:
        return Launch(self.arguments_with("-p"), {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": API_KEY,
            "COPILOT_MODEL": self.model,
        })


class OpenCode(ChatAgent):
    def launch(self, url: str) -> Launch:
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": API_KEY},
            "models": {self.model: {"limit": {"context": WINDOW, "output": LONGEST_REPLY}}},
        }
        return Launch(self.arguments_with("run"), {
            "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"mock": provider}, "model": f"mock/{self.model}"}),
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "npm_config_offline": "true",  # It installs its plugin types at start, and would wait on retries.
        })


class Pi(ChatAgent):
    def launch(self, url: str) -> Launch:
        model = {
            "id": self.model, "name": self.model, "reasoning": False, "input": ["text"], "contextWindow": WINDOW,
            "maxTokens": LONGEST_REPLY, "cost": {"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0},
        }
        provider = {"baseUrl": f"{url}/v1", "apiKey": API_KEY, "api": "openai-completions", "models": [model]}
        extension = self.state / "mock-provider.js"
        extension.write_text(f'export default (pi) => pi.registerProvider("mock", {json.dumps(provider)});\n')
        arguments = ["-e", str(extension), "--model", f"mock/{self.model}", *self.arguments_with("-p")]
        return Launch(arguments, {"PI_OFFLINE": "1"})

"""Codex, over the Responses API."""

import json
import time

from .agent import INPUT_TOKENS, OUTPUT_TOKENS, Agent, Launch
from .script import API_KEY, Json, text_of
from .server import Response, named_events


class Codex(Agent):
    default_model = "gpt-5.5"

    def launch(self, url: str) -> Launch:
        """The provider is set by flags, so that `config.toml` stays as it is."""
        (self.home / ".codex").mkdir(exist_ok=True)
        provider = f'{{name="mock", base_url="{url}/v1", wire_api="responses", env_key="MOCK_API_KEY"}}'
        common = ["-c", f"model_providers.mock={provider}", "-c", "model_provider=mock", "-m", self.model]
        common += self.arguments
        arguments = ["--no-daemon", *common] if self.has_terminal else ["exec", *common, self.prompt]
        return Launch(arguments, {"MOCK_API_KEY": API_KEY})

    def answer(self, route: str, request: Json) -> Response:
        for seen in request.get("input", []):
            if "call_id" in seen and "output" in seen:
                self.script.close_call(seen["call_id"], text_of(seen["output"]))
            elif seen.get("role") in ("user", "developer"):
                self.script.note(text_of(seen.get("content", "")))
        is_side_request = "format" in (request.get("text") or {})  # Such as naming the thread.
        step: Json = {"text": "{}"} if is_side_request else self.script.next_step()
        tokens = step.get("tokens", INPUT_TOKENS)
        usage = {"input_tokens": tokens, "output_tokens": OUTPUT_TOKENS, "total_tokens": tokens + OUTPUT_TOKENS}
        response_id = f"resp_{time.time_ns()}"
        return named_events([
            {"type": "response.created", "response": {"id": response_id}},
            {"type": "response.output_item.done", "item": self.item_for(step)},
            {"type": "response.completed", "response": {"id": response_id, "usage": usage}},
        ])

    def item_for(self, step: Json) -> Json:
        if "text" in step:
            return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step["text"]}]}
        if "shell" in step:
            # Left to itself, Codex returns after 10 s from a command that is still running.
            arguments = {"cmd": step["shell"], "yield_time_ms": 30000, **step.get("input", {})}
            step = {"tool": "exec_command", "input": arguments}
        item = {"name": step["tool"], "call_id": self.script.open_call(step["tool"], step["input"])}
        if "namespace" in step:
            item["namespace"] = step["namespace"]
        if isinstance(step["input"], str):
            return {**item, "type": "custom_tool_call", "input": step["input"]}
        return {**item, "type": "function_call", "arguments": json.dumps(step["input"])}

"""Gemini CLI, over the Gemini API."""

import json

from .agent import INPUT_TOKENS, OUTPUT_TOKENS, Agent, Launch
from .script import API_KEY, Json
from .server import Response, data_events, document


class Gemini(Agent):
    default_model = "gemini-2.5-pro"

    def launch(self, url: str) -> Launch:
        file = self.home / ".gemini" / "settings.json"
        settings = json.loads(file.read_text()) if file.exists() else {}
        settings.setdefault("security", {}).setdefault("auth", {})["selectedType"] = "gemini-api-key"
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(settings, indent=2))
        arguments = ["-m", self.model, *self.arguments, *([] if self.has_terminal else ["-p", self.prompt])]
        env = {"GEMINI_API_KEY": API_KEY, "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return Launch(arguments, env)

    def answer(self, route: str, request: Json) -> Response:
        if route.endswith(":countTokens"):
            return document({"totalTokens": INPUT_TOKENS})
        if not route.endswith(":streamGenerateContent"):  # A side request, such as a summary.
            return document(reply({"text": "{}"}, INPUT_TOKENS))
        for content in request.get("contents", []):
            if content.get("role") == "user":
                for part in content.get("parts", []):
                    self.observe(part)
        step = self.script.next_step()
        return data_events([json.dumps(reply(self.part_for(step), step.get("tokens", INPUT_TOKENS)))])

    def observe(self, part: Json) -> None:
        self.script.note(part.get("text", ""))
        if called := part.get("functionResponse"):
            result = called["response"]
            text = result.get("error") or result.get("output") or json.dumps(result)
            self.script.close_call(called.get("id", "").rpartition("__")[2], text)

    def part_for(self, step: Json) -> Json:
        if "text" in step:
            return {"text": step["text"]}
        if "shell" in step:
            step = {"tool": "run_shell_command", "input": {"command": step["shell"], **step.get("input", {})}}
        call_id = self.script.open_call(step["tool"], step["input"])
        return {"functionCall": {"id": call_id, "name": step["tool"], "args": step["input"]}}


def reply(part: Json, tokens: int) -> Json:
    return {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}],
        "usageMetadata": {
            "promptTokenCount": tokens,
            "candidatesTokenCount": OUTPUT_TOKENS,
            "totalTokenCount": tokens + OUTPUT_TOKENS,
        },
    }

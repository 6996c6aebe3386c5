"""The steps that a model plays, and what it has been shown."""

import re
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

API_KEY = "dummy-key-for-the-loopback-mock"


def blocks_of(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def text_of(content: str | list[Json]) -> str:
    return "\n".join(
        text_of(block["content"]) if "content" in block else block.get("text", "")
        for block in blocks_of(content)
    )


def fill(value: Any, shown: str) -> Any:
    """Expand the {{regex}} placeholders in a step."""
    if isinstance(value, dict):
        return {fill(key, shown): fill(item, shown) for key, item in value.items()}
    if isinstance(value, list):
        return [fill(item, shown) for item in value]
    if not isinstance(value, str):
        return value

    def last_match(placeholder: re.Match[str]) -> str:
        matches = list(re.finditer(placeholder[1], shown))
        return matches[-1][min(1, matches[-1].re.groups)] if matches else placeholder[0]

    return re.sub(r"\{\{(.+?)\}\}(?!\})", last_match, value)


class Script:
    """One list of steps, from which subagents draw too."""

    def __init__(self, steps: list[Json], run_as_user: Callable[[str], str]) -> None:
        self.steps = list(steps)
        self.run_as_user = run_as_user
        self.calls: dict[str, Json] = {}
        self.context: list[str] = []
        self.user_outputs: list[str] = []

    def note(self, text: str) -> None:
        if text and text not in self.context:
            self.context.append(text)

    def open_call(self, tool: str, arguments: Any) -> str:
        call_id = f"call_{len(self.calls) + 1}"
        self.calls[call_id] = {"tool": tool, "input": arguments, "result": None}
        return call_id

    def close_call(self, call_id: str, result: str) -> None:
        """Keeps the first result, since a client may shorten it in later requests."""
        if call_id in self.calls and self.calls[call_id]["result"] is None:
            self.calls[call_id]["result"] = result

    def next_step(self) -> Json:
        """The model's next reply, once the user has taken the steps before it."""
        shown = "\n".join([*self.context, *(call["result"] or "" for call in self.calls.values())])
        while self.steps:
            step: Json = fill(self.steps.pop(0), shown)
            if "user" not in step:
                return step
            self.user_outputs.append(self.run_as_user(step["user"]))
        return {"text": "done"}

    def report(self) -> Json:
        return {
            "calls": list(self.calls.values()),
            "context": self.context,
            "user": self.user_outputs,
            "unplayed": {"main": self.steps} if self.steps else {},
        }

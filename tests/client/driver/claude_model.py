"""The Messages API, as Claude Code uses it."""

import json
import threading
import time
import uuid
from pathlib import Path

from .script import Json, blocks_of, fill, text_of
from .server import Response, document, named_events

SUMMARY_REQUEST = "create a detailed summary"
DEFAULT_USAGE = {
    "input_tokens": 10,
    "cache_creation_input_tokens": 200,
    "cache_read_input_tokens": 3000,
    "output_tokens": 5,
}


class Model:
    """Plays the script and notes everything the client shows it."""

    def __init__(self, scenario: Json, log: Path) -> None:
        self.lanes: dict[str, list[Json]] = {
            "main": list(scenario.get("steps", [])),
            **{name: list(steps) for name, steps in scenario.get("subagents", {}).items()},
        }
        self.calls: dict[str, Json] = {}
        self.context: list[Json] = []
        self.seen: set[tuple[str, int, str]] = set()
        self.requests = 0
        self.log = log
        self.lock = threading.Lock()

    def lane_of(self, request: Json) -> str:
        messages = request["messages"]
        if any(SUMMARY_REQUEST in text_of(m["content"]) for m in messages[-2:]):
            return "compact"
        if not request.get("tools"):
            return "side"
        opening = text_of(messages[0]["content"])
        return next((name for name in self.lanes if name != "main" and name in opening), "main")

    def observe(self, lane: str, request: Json) -> None:
        for position, message in enumerate(request["messages"]):
            if message["role"] == "assistant":
                continue
            for block in blocks_of(message["content"]):
                call = self.calls.get(block.get("tool_use_id", ""))
                if call is not None and call["result"] is None:
                    call["result"] = text_of(block.get("content", ""))
                    call["is_error"] = block.get("is_error", False)
                text = block.get("text")
                if text and (lane, position, text) not in self.seen:
                    self.seen.add((lane, position, text))
                    self.context.append(
                        {"request": self.requests, "lane": lane, "role": message["role"], "text": text}
                    )

    def reply(self, request: Json) -> tuple[Json, float]:
        """Return the next assistant message and how long to wait before sending it."""
        with self.lock:
            self.requests += 1
            lane = self.lane_of(request)
            with self.log.open("a") as log:
                print(json.dumps({"lane": lane, "request": request}), file=log)
            if lane != "side":
                self.observe(lane, request)
            script = self.lanes.get(lane)
            fallback = "<summary>scripted summary</summary>" if lane == "compact" else "done"
            shown = "\n".join(text_of(m["content"]) for m in request["messages"])
            step: Json = fill(script.pop(0), shown) if script else {"text": fallback}
            content: list[Json] = [{"type": "text", "text": step["text"]}] if "text" in step else []
            if "signature" in step:
                content.insert(0, {"type": "thinking", "thinking": "", "signature": step["signature"]})
            calls = step.get("calls", [step] if "tool" in step else [])
            for call in calls:
                call_id = call.get("id", f"toolu_{uuid.uuid4().hex[:24]}")
                tool, arguments = call["tool"], call.get("input", {})
                content.append({"type": "tool_use", "id": call_id, "name": tool, "input": arguments})
                self.calls[call_id] = {
                    "id": call_id, "lane": lane, "tool": tool, "input": arguments,
                    "result": None, "is_error": None,
                }
            message = {
                "id": f"msg_{uuid.uuid4().hex[:24]}",
                "type": "message",
                "role": "assistant",
                "model": request["model"],
                "content": content,
                "stop_reason": "tool_use" if calls else "end_turn",
                "stop_sequence": None,
                "usage": {**DEFAULT_USAGE, **step.get("usage", {})},
            }
            return message, step.get("delay", 0)

    def answer(self, route: str, request: Json) -> Response | None:
        if route == "/v1/messages/count_tokens":
            return document({"input_tokens": 100})
        if route != "/v1/messages":
            return None
        message, delay = self.reply(request)
        time.sleep(delay)
        return as_event_stream(message) if request.get("stream") else document(message)


def as_event_stream(message: Json) -> Response:
    events: list[Json] = [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    ]
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        elif block["type"] == "thinking":
            start, delta = {**block, "signature": ""}, {"type": "signature_delta", "signature": block["signature"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": start},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    events += [
        {"type": "message_delta", "delta": ending, "usage": message["usage"]},
        {"type": "message_stop"},
    ]
    return named_events(events)

"""Starts Claude Code, and answers its prompts."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from .claude_model import Model
from .isolation import PATH, without_root
from .process import Process
from .script import API_KEY, Json
from .server import serve

RECORDED_EVENTS = [
    "SessionStart", "SessionEnd", "UserPromptSubmit", "UserPromptExpansion", "PreToolUse",
    "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied", "Stop",
    "StopFailure", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact",
]


class Session:
    """One run of the client, playing the user's part."""

    def __init__(self, client: Path, project: Path, state: Path, scenario: Json, url: str) -> None:
        self.project, self.state, self.scenario = project, state, scenario
        self.timeout: float = scenario.get("timeout", 60)
        self.answers: list[int | str | None] = list(scenario.get("answers", []))
        permissions = scenario.get("permissions", "deny")
        self.verdicts: list[str] = list(permissions) if isinstance(permissions, list) else []
        self.default_verdict: str = "deny" if isinstance(permissions, list) else permissions
        prompt = scenario.get("prompt", "go")
        self.turns: list[str] = [prompt] if isinstance(prompt, str) else list(prompt)
        self.report: Json = {"prompts": [], "notices": [], "results": [], "timed_out": False}
        self.hook_dir = Path(tempfile.mkdtemp(prefix="hooks-", dir=state))
        config, scratch = state / "home" / ".claude", state / "tmp"
        config.mkdir(parents=True, exist_ok=True)
        scratch.mkdir(mode=0o700, exist_ok=True)
        self.env = {
            "PATH": PATH,
            **scenario.get("env", {}),
            "HOME": str(config.parent),
            "CLAUDE_CONFIG_DIR": str(config),
            "TMPDIR": str(scratch),
            "CLAUDE_CODE_TMPDIR": str(scratch),
            "XDG_RUNTIME_DIR": str(scratch),
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": API_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        mode = scenario.get("permission_mode", "default")
        self.command = [str(client), *(["--permission-mode", mode] if mode else []), *scenario.get("args", [])]
        self.command = scenario.get("command", self.command)
        self.write_config(config)
        if "unprivileged" in scenario:
            self.command = [*without_root(scenario["unprivileged"]), *self.command]

    def write_config(self, config: Path) -> None:
        settings = json.loads(json.dumps(self.scenario.get("settings", {})))
        record = self.scenario.get("record") or []
        recorder = f"cat > {shlex.quote(str(self.hook_dir))}/$(date +%s%N)-$$.json"
        for event in RECORDED_EVENTS if record is True else record:
            groups = settings.setdefault("hooks", {}).setdefault(event, [])
            groups.append({"hooks": [{"type": "command", "command": recorder}]})
        (config / "settings.json").write_text(json.dumps(settings))
        first_run_answers = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []},
            "projects": {str(self.project): {"hasTrustDialogAccepted": True}},
        }
        if not (config / ".claude.json").exists():
            (config / ".claude.json").write_text(json.dumps(first_run_answers))

    def decide(self, request: Json) -> Json:
        """Answer one question or permission prompt."""
        arguments = request["input"]
        if request["tool_name"] == "AskUserQuestion":
            choice = self.answers.pop(0) if self.answers else None
            allowed = choice is not None
            if allowed:
                answers = {
                    q["question"]: q["options"][choice]["label"] if isinstance(choice, int) else choice
                    for q in arguments["questions"]
                }
                arguments = {**arguments, "answers": answers}
        else:
            allowed = (self.verdicts.pop(0) if self.verdicts else self.default_verdict) == "allow"
        self.report["prompts"].append({**request, "allowed": allowed})
        if allowed:
            return {"behavior": "allow", "updatedInput": arguments}
        return {"behavior": "deny", "message": "The scripted user declined."}

    def run_piped(self, hosted: bool) -> None:
        command = [*self.command, "-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"]
        if hosted:
            command.append("--permission-prompt-tool=stdio")
        stderr = self.state / "stderr.txt"
        with stderr.open("w") as errors:
            child = subprocess.Popen(
                command, cwd=self.project, env=self.env, text=True, start_new_session=True,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors,
            )
        assert child.stdin and child.stdout
        stdin = child.stdin

        def send(message: Json) -> None:
            if not stdin.closed:
                print(json.dumps(message), file=stdin, flush=True)

        def next_turn() -> None:
            if self.turns:
                send({"type": "user", "message": {"role": "user", "content": self.turns.pop(0)}})
            else:
                threading.Timer(self.scenario.get("linger", 0), stdin.close).start()

        def expire() -> None:
            self.report["timed_out"] = True
            os.killpg(child.pid, signal.SIGKILL)

        watchdog = threading.Timer(self.timeout, expire)
        watchdog.daemon = True
        watchdog.start()
        try:
            next_turn()
            for line in child.stdout:
                event = json.loads(line)
                if event["type"] == "control_request" and event["request"]["subtype"] == "can_use_tool":
                    response = {"subtype": "success", "request_id": event["request_id"]}
                    response["response"] = self.decide(event["request"])
                    send({"type": "control_response", "response": response})
                elif event["type"] == "result":
                    self.report["results"].append(event)
                    next_turn()
                elif event.get("subtype") == "init":
                    self.report["init"] = event
                elif event["type"] == "system":
                    self.report["notices"].append(event)
        except BaseException:
            os.killpg(child.pid, signal.SIGKILL)
            raise
        finally:
            self.report["exit_code"] = child.wait()
            watchdog.cancel()
        self.report["stderr"] = stderr.read_text()

    def run(self) -> Json:
        mode = self.scenario.get("mode", "host")
        if mode == "terminal":
            process = Process(self.command, self.project, self.env, self.timeout)
            self.report |= process.run_in_terminal(self.scenario.get("keys", []), self.state / "tmux.sock")
        elif mode in ("host", "headless"):
            self.run_piped(hosted=mode == "host")
        else:
            sys.exit(f"drive-client: unknown mode {mode!r}")
        payloads = (path.read_text() for path in sorted(self.hook_dir.iterdir()))
        self.report["hooks"] = [json.loads(payload) for payload in payloads if payload]
        return self.report


def play(client: Path, project: Path, state: Path, scenario: Json) -> Json:
    model = Model(scenario, state / "requests.jsonl")
    report = Session(client.resolve(), project, state, scenario, serve(model.answer)).run()
    unplayed = {lane: steps for lane, steps in model.lanes.items() if steps}
    return {"calls": list(model.calls.values()), "context": model.context, "unplayed": unplayed, **report}

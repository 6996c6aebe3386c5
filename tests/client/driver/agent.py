"""What is common to the agents other than Claude Code."""

import json
import subprocess
import threading
from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

from .isolation import PATH
from .process import Process
from .script import Json, Script
from .server import Response, serve

INPUT_TOKENS = 1000
OUTPUT_TOKENS = 10


class Launch(NamedTuple):
    """How to point a client at the scripted model."""

    arguments: list[str]
    env: dict[str, str]


class Agent(ABC):
    default_model = "mock"

    def __init__(self, project: Path, state: Path, scenario: Json) -> None:
        self.project, self.state, self.scenario = project, state, scenario
        self.home = Path(scenario.get("home", state / "home")).resolve()
        self.model: str = scenario.get("model", self.default_model)
        self.arguments: list[str] = scenario.get("args", [])
        self.prompt: str = scenario.get("prompt", "go")
        self.has_terminal = scenario.get("mode") == "terminal"
        self.user_env = {"PATH": PATH, "TMPDIR": str(state / "tmp"), **scenario.get("env", {}), "HOME": str(self.home)}
        self.script = Script(scenario.get("steps", []), self.run_as_user)
        self.lock = threading.Lock()

    @abstractmethod
    def launch(self, url: str) -> Launch: ...

    @abstractmethod
    def answer(self, route: str, request: Json) -> Response | None: ...

    def run_as_user(self, command: str) -> str:
        return subprocess.run(
            ["bash", "-c", command], check=False, cwd=self.project, env=self.user_env, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        ).stdout

    def log_and_answer(self, route: str, request: Json) -> Response | None:
        with self.lock:
            with (self.state / "requests.jsonl").open("a") as log:
                print(json.dumps({"route": route, "request": request}), file=log)
            return self.answer(route, request)

    def play(self, client: Path) -> Json:
        for folder in (self.home, self.state / "tmp"):
            folder.mkdir(mode=0o700, exist_ok=True)
        launch = self.launch(serve(self.log_and_answer))
        env = {**launch.env, **self.user_env, "PWD": str(self.project)}
        command = [str(client.absolute()), *launch.arguments]
        process = Process(command, self.project, env, self.scenario.get("timeout", 60))
        if self.has_terminal:
            report = process.run_in_terminal(self.scenario.get("keys", []), self.state / "tmux.sock")
        else:
            report = process.run_headless()
        return {**self.script.report(), **report}

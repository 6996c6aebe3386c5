"""Runs a client to its end, with or without a terminal."""

import os
import re
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from .script import Json


@dataclass
class Process:
    command: list[str]
    folder: Path
    env: dict[str, str]
    timeout: float

    def run_headless(self) -> Json:
        # Files, since a pipe would stay open for as long as anything that the client left running.
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            child = subprocess.Popen(
                self.command, cwd=self.folder, env=self.env, start_new_session=True,
                stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr,
            )
            timed_out = False
            try:
                child.wait(self.timeout)
            except subprocess.TimeoutExpired:
                timed_out = True
                os.killpg(child.pid, signal.SIGKILL)
            stdout.seek(0)
            stderr.seek(0)
            return {"exit_code": child.wait(), "stdout": stdout.read(), "stderr": stderr.read(), "timed_out": timed_out}

    def run_in_terminal(self, keys: list[Json], socket: Path) -> Json:
        def tmux(*arguments: str) -> str:
            command = ["tmux", "-u", "-f", "/dev/null", "-S", str(socket), *arguments]
            return subprocess.run(command, check=False, env=self.env, capture_output=True, text=True).stdout

        def screen() -> str:
            return tmux("capture-pane", "-p").rstrip()

        screens: dict[str, str] = {}
        deadline = time.monotonic() + self.timeout
        # Through `env`, since tmux hands a command of one word to a shell.
        tmux("new-session", "-d", "-x", "120", "-y", "60", "-c", str(self.folder), "env", *self.command)
        try:
            for action in keys:
                while "wait" in action and not re.search(action["wait"], screen()):
                    if time.monotonic() > deadline:
                        return {"screens": screens, "timed_out": True}
                    time.sleep(0.2)
                if "type" in action:
                    tmux("send-keys", "-l", "--", action["type"])
                if "key" in action:
                    tmux("send-keys", action["key"])
                time.sleep(action.get("sleep", 0.5))
                if "screen" in action:
                    screens[action["screen"]] = screen()
            return {"screens": screens, "timed_out": False}
        finally:
            screens["last"] = screen()
            tmux("kill-session")  # The only session on this run's private socket.
            time.sleep(0.5)

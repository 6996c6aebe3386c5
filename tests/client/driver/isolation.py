"""Keeps a run from the network, and from the caller's environment."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path

PATH = "/usr/local/bin:/usr/bin:/bin"
NOBODY = 65534


def isolate() -> None:
    """Continue only inside a fresh network namespace, with loopback up."""
    if "--isolated" not in sys.argv:
        unshare = shutil.which("unshare") or sys.exit("drive-client: unshare is required")
        flags = ["--net"] if os.geteuid() == 0 else ["--net", "--map-root-user"]
        command = [unshare, *flags, sys.executable, *sys.argv, "--isolated"]
        os.execve(unshare, command, {"PATH": PATH, "PYTHONUTF8": "1"})
    if [name for _, name in socket.if_nameindex() if name != "lo"]:
        sys.exit("drive-client: refusing to run with an interface other than loopback")
    set_interface_flags, interface_up = 0x8914, 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", interface_up))


def without_root(folder: str) -> list[str]:
    """The words that run a command under another uid, since the client refuses bypassPermissions to root."""
    _, outer, count = Path("/proc/self/uid_map").read_text().split()[:3]
    if count == "1":  # Root only in the namespace that isolate() made.
        return ["unshare", f"--map-user={outer}", f"--map-group={outer}"]
    subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", folder], check=True)
    return ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]

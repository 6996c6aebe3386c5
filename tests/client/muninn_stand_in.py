"""A stand-in for MuninnDB's MCP server. It appends the name of each tool that is called to the file in argv[1]."""

import json
import sys
from pathlib import Path
from typing import Any

TOOLS = ["muninn_recall", "muninn_trust", "muninn_forget"]


def result(method: str, params: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        server = {"name": "muninn", "version": "0"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/list":
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}
    if method == "tools/call":
        with Path(sys.argv[1]).open("a") as log:
            print(params["name"], file=log)
        return {"content": [{"type": "text", "text": "ok"}]}
    return {}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        answer = result(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer}), flush=True)

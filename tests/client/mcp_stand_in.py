"""An MCP server on stdio. Each tool returns the file that `table` names, and notes its call in the given log."""

import json
import sys
from typing import Any

SCHEMA = {"type": "object", "properties": {"table": {"type": "string"}, "fails": {"type": "boolean"}}}
TOOLS = [{"name": name, "description": name, "inputSchema": SCHEMA} for name in ("read_table", "drop_table")]


def answer(method: str, parameters: dict[str, Any]) -> dict[str, Any]:
    if method == "initialize":
        server = {"name": "db", "version": "1"}
        return {"protocolVersion": parameters["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/list":
        return {"tools": TOOLS}
    if method == "tools/call":
        with open(sys.argv[1], "a") as log:
            print(parameters["name"], file=log)
        with open(parameters["arguments"]["table"]) as table:
            fails = parameters["arguments"].get("fails", False)
            return {"content": [{"type": "text", "text": table.read()}], "isError": fails}
    return {}


for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        result = answer(message["method"], message.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)

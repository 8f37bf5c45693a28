"""Times the language server, as an editor sees it."""

import json
import subprocess
import time
from pathlib import Path
from typing import IO, Any


def send(pipe: IO[bytes], **message: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()


def receive(pipe: IO[bytes]) -> dict[str, Any]:
    length = int(pipe.readline().split(b":")[1])
    pipe.readline()
    message: dict[str, Any] = json.loads(pipe.read(length))
    return message


def least_wait(triglot: Path, file: Path, root: Path, texts: list[str]) -> float:
    """The least time from an edit that gives `file` one of `texts` to its findings."""
    with subprocess.Popen(
        [triglot, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        assert server.stdin and server.stdout
        requests, replies = server.stdin, server.stdout
        document = {"uri": file.as_uri(), "version": 0}

        def findings(method: str, **params: object) -> list[object]:
            send(requests, method=f"textDocument/{method}", params=params)
            while (told := receive(replies).get("params", {})).get("uri") != document["uri"]:
                pass
            return list(told["diagnostics"])

        params = {"capabilities": {}, "rootUri": root.as_uri()}
        send(requests, id=0, method="initialize", params=params)
        findings("didOpen", textDocument={**document, "languageId": "", "text": file.read_text()})
        waits = []
        for text in texts:
            start = time.perf_counter()
            found = findings("didChange", textDocument=document, contentChanges=[{"text": text}])
            waits.append(time.perf_counter() - start)
            assert found, "the edit was to be a drift"
        return min(waits)

"""The official Python client over HTTP. http.test.ts gives it the server's URL and the test issuer's tokens."""

import json
import sys

import anyio
import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client


async def look_up(url: str, token: str, mode: str) -> object:
    """The CIDs of aspirin, or the HTTP status that the client was refused with."""
    statuses: list[int] = []

    async def note(response: httpx2.Response) -> None:
        statuses.append(response.status_code)

    headers = {"Authorization": f"Bearer {token}"}
    try:
        async with (
            httpx2.AsyncClient(headers=headers, event_hooks={"response": [note]}, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(url, http_client=http), mode=mode) as client,
        ):
            result = await client.call_tool("pubchem_search_compound_by_identifier", {"identifier": "aspirin"})
            return result.structured_content["cids"]
    except* MCPError:
        pass
    return statuses[-1]


async def main() -> None:
    url, issued = sys.argv[1], json.loads(sys.argv[2])
    cases: list[tuple[str, str, object]] = [("good", issued["good"], [2244]), ("no scope", issued["underScoped"], 403)]
    cases += [(fault, token, 401) for fault, token in issued["invalid"].items()]
    for mode in ["legacy", "2026-07-28"]:
        for name, token, expected in cases:
            outcome = await look_up(url, token, mode)
            assert outcome == expected, f"{mode}, {name}: {outcome}"


anyio.run(main)

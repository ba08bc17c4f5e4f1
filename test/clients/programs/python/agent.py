"""An agent on the official Python client. That has no loop of its own, so this one gives the model each result's content."""

import asyncio
import json
import os

import httpx2
from mcp import Client, MCPError
from mcp.client.oauth import BrowserAuth


class Bearer(httpx2.Auth):
    def auth_flow(self, request):
        request.headers["Authorization"] = f"Bearer {os.environ['SLUICE_KEY']}"
        yield request


def part_of(block):
    if block.type == "image":
        return {"type": "image_url", "image_url": {"url": f"data:{block.mime_type};base64,{block.data}"}}
    return {"type": "text", "text": block.text}


async def run(client, function):
    try:
        result = await client.call_tool(function["name"], json.loads(function["arguments"]))
    except (MCPError, RuntimeError) as error:
        return str(error)
    return [part_of(block) for block in result.content]


async def main():
    auth = Bearer() if "SLUICE_KEY" in os.environ else BrowserAuth("Agent")
    async with Client(os.environ["SLUICE_URL"], auth=auth) as client, httpx2.AsyncClient(timeout=None) as model:
        tools = [
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.input_schema}}
            for t in (await client.list_tools()).tools
        ]
        messages = [{"role": "system", "content": client.instructions}, {"role": "user", "content": "go"}]
        while True:
            request = {"model": "scripted", "messages": messages, "tools": tools}
            answer = await model.post(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", json=request)
            message = answer.json()["choices"][0]["message"]
            if not message.get("tool_calls"):
                return
            messages.append(message)
            for call in message["tool_calls"]:
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": await run(client, call["function"])})


asyncio.run(main())

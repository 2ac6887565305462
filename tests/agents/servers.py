import json
import os

from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from tests.helpers import BRAIN


def client_of(name, mode="auto", **environment):
    server = StdioServerParameters(command=BRAIN[0], args=[*BRAIN[1:], "mcp"], env=os.environ | environment)
    return Client(server, client_info=Implementation(name=name, version="1"), mode=mode)


async def answer(client, name, /, **arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content

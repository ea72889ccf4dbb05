"""`meta-crawler mcp`, through the official client."""

import asyncio
import json
import re
import shutil
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from tests.support.commands import META_CRAWLER, ROOT
from tests.support.site import page, redirect


class Agent:
    def __init__(self, client):
        self.client, self.progress = client, []

    async def call(self, tool, **arguments):
        """The whole answer, or the text of an error."""

        async def note(done, total, message):
            self.progress.append(message)

        result = await self.client.call_tool(tool, arguments, progress_callback=note)
        (part,) = result.content
        assert len(part.text.encode()) <= 10_000
        return part.text if result.is_error else json.loads(part.text)

    async def data(self, tool, **arguments):
        answer = await self.call(tool, **arguments)
        assert "untrusted" in answer["notice"], answer
        return answer["data"]


@asynccontextmanager
async def agent_in(folder, *flags):
    command, *words = [*META_CRAWLER, "mcp", *flags]
    env = {"PYTHONPATH": f"{folder}:{ROOT}"}
    async with Client(
        StdioServerParameters(command=command, args=words, cwd=folder, env=env)
    ) as it:
        yield Agent(it)


def test_an_agent_fixes_a_fault_at_its_line_and_sees_it_fixed(tmp_path):
    project = tmp_path / "project"
    shutil.copytree(ROOT / "examples/site", project / "public")
    shutil.copytree(ROOT / "examples/site", tmp_path / "other")
    (project / "linked").symlink_to(tmp_path / "other")
    site = {"target": "public", "url": "http://demo.invalid"}

    async def work():
        async with agent_in(project) as agent:
            assert "call `audit`" in await agent.call("findings", rule="link-broken")
            for outside in ("../other", "linked", str(tmp_path / "other/index.html")):
                assert "outside the folder" in await agent.call(
                    "audit", **site | {"target": outside}
                )
            causes = (await agent.data("audit", **site))["causes"]
            assert agent.progress
            (broken,) = [cause for cause in causes if "link-broken" in cause["rules"]]
            found = (await agent.data("findings", cause=broken["id"]))["findings"]
            (link,) = [each for each in found if each["href"].endswith("bog-oak.html")]
            lines = (project / link["file"]).read_text().splitlines()
            assert link["href"] in lines.pop(link["line"] - 1)
            (project / link["file"]).write_text("\n".join(lines))
            await agent.data("audit", **site)
            changes = await agent.data("diff")
            assert (changes["fixed"]["link-broken"], changes.get("new")) == (1, None)

            peat = await agent.data("page", url="/notes/peat.html")
            assert peat["verdict"]["indexable"]
            assert peat["values"]["title"].startswith("Peat grows")
            assert "http://demo.invalid/notes/" in peat["linked_from"]
            assert "http://demo.invalid/about.html" in {it["target"] for it in peat["links"]}

            (query,) = [it for it in (await agent.client.list_tools()).tools if it.name == "query"]
            views = re.findall(r"^(\w+)\((.*?)\)", query.description, re.DOTALL | re.MULTILINE)
            assert len(views) == 5
            for view, columns in views:
                keys = (
                    f"FROM (SELECT 1) LEFT JOIN {view} v ON false SELECT keys: json_keys(v::JSON)"
                )
                (row,) = (await agent.data("query", sql=keys))["rows"]
                assert row["keys"] == re.split(r",\s*", columns)
            rows, offset = [], 0
            while offset is not None:
                answer = await agent.call("query", sql="FROM links ORDER BY ALL;", offset=offset)
                rows += answer["data"]["rows"]
                offset = answer["more"] and int(re.search(r"offset=(\d+)", answer["more"])[1])
            count = await agent.data("query", sql="SELECT count(*) AS n FROM links")
            assert len(rows) == count["rows"][0]["n"] > len(answer["data"]["rows"])
            for refused in ("DELETE FROM urls", f"FROM read_text('{tmp_path}/other/robots.txt')"):
                assert isinstance(await agent.call("query", sql=refused), str)

    asyncio.run(work())


def test_loopback_is_reached_and_a_private_network_only_with_the_flag(tmp_path, serve):
    # In the server and its crawls, 127.0.0.2 stands in for a private network.
    (tmp_path / "sitecustomize.py").write_text(
        "from meta_crawler.net import addresses\n"
        "addresses.is_loopback = lambda host: host == '127.0.0.1'"
    )
    private = serve({"/": page(title="Payroll")}, host="127.0.0.2")
    robots = f"Sitemap: {private.url}map.xml"
    local = serve({"/": page(title="Dev"), "/out": redirect(private.url), "/robots.txt": robots})

    async def work():
        async with agent_in(tmp_path) as agent:
            assert (await agent.data("audit", target=local.url))["pages"] == 1
            assert "private address" in await agent.call("audit", target=private.url)
            assert (await agent.data("preview", url=local.url))["result"]["title"] == "Dev"
            for url in (private.url, f"{local.url}out"):
                assert "private address" in (await agent.data("preview", url=url))["error"]
        assert not private.log
        async with agent_in(tmp_path, "--allow-private") as agent:
            assert (await agent.data("preview", url=private.url))["result"]["title"] == "Payroll"

    asyncio.run(work())


PROJECT = """
url = "https://example.com"
output = "records.json"

[audit]
target = "public"
html = "report.html"

[[ignore]]
urls = ["/old*"]

[[check]]
id = "price-missing"
require = ".price"
"""


def test_the_project_file_holds_but_writes_nothing(tmp_path):
    home, project = tmp_path / "public/index.html", tmp_path / "meta-crawler.toml"
    home.parent.mkdir()
    home.write_text(page("/old"))
    project.write_text(PROJECT)

    async def work():
        async with agent_in(tmp_path) as agent:
            ids = [cause["id"] for cause in (await agent.data("audit"))["causes"]]
            assert ("price-missing" in ids, "link-broken" in ids) == (True, False)
            assert (await agent.data("findings", rule="price-*"))["total"] == 1
            assert "did you mean price-missing" in await agent.call("findings", rule="price-mising")
            home.write_text(page("/old", body="<b class=price>5</b>"))
            await agent.data("audit")
            assert (await agent.data("diff"))["fixed"] == {"price-missing": 1}
            assert set(tmp_path.iterdir()) == {home.parent, project}
            project.write_text(PROJECT.replace('"public"', '".."'))
            assert "outside its folder" in await agent.call("audit")

    asyncio.run(work())

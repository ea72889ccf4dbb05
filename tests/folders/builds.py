import json

from tests.support import commands

SITE = "https://example.com"


def build(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def audited(folder, *flags, url=SITE):
    done = commands.run(*commands.META_CRAWLER, "audit", folder, "--url", url, "--json", *flags)
    assert done.status == 0, done.err
    return json.loads(done.out)

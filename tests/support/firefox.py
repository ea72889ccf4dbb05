"""A stock Firefox, which Playwright cannot drive, driven through its Marionette port."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.support.commands import wait_until

KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "PageDown": "\ue00f", "ArrowRight": "\ue014"}
_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


class Firefox:
    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.do("NewSession")

    def do(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result

    def evaluate(self, expression):
        return self.do("ExecuteScript", script=f"return {expression}", args=[])["value"]

    def wait_for(self, expression):
        wait_until(lambda: self.evaluate(expression))

    def click(self, selector):
        (node,) = self.do("FindElement", using="css selector", value=selector)["value"].values()
        self.do("ElementClick", id=node)

    def press(self, *keys):
        strokes = [
            {"type": move, "value": KEYS.get(key, key)}
            for key in keys
            for move in ("keyDown", "keyUp")
        ]
        self.do("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


@contextmanager
def offline_firefox(program, profile):
    lines = [f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in _PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--offline", "--marionette", "--profile", profile]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        port = profile / "MarionetteActivePort"
        wait_until(lambda: port.exists() and port.read_text())
        with socket.create_connection(("127.0.0.1", int(port.read_text())), 120) as connection:
            yield Firefox(connection)
    finally:
        process.terminate()
        process.wait()

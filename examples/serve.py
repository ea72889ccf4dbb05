"""Serve the demo site on loopback, and run a command against it if one is given.

python examples/serve.py                                       # until Ctrl-C
python examples/serve.py meta-crawler crawl {url} -O out.json  # {url} is the site's address
"""

import mimetypes
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITE = Path(__file__).resolve().parent / "site"
# The site's files name this origin wherever a URL must be absolute.
PLACEHOLDER = b"http://demo.invalid"


class DemoHandler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        file = (SITE / path.lstrip("/")).resolve()
        is_folder = file.is_dir()
        if is_folder:
            file /= "index.html"
        if not (file.is_relative_to(SITE) and file.is_file()):
            self.send_error(404)
            return
        if is_folder and not path.endswith("/"):
            self.send_response(301)
            self.send_header("Location", f"/{path.lstrip('/')}/")
            self.end_headers()
            return
        body = file.read_bytes().replace(PLACEHOLDER, f"http://{self.headers['Host']}".encode())
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(file)[0] or "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal for the crawl."""


def main(command: list[str]) -> int:
    with ThreadingHTTPServer(("127.0.0.1", 0 if command else 8000), DemoHandler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        if command:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            return subprocess.call([word.replace("{url}", url) for word in command])
        print(f"The demo site is at {url}")
        with suppress(KeyboardInterrupt):
            server.serve_forever()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

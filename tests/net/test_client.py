import asyncio
import select
import shutil
import socket
import socketserver
import subprocess
import threading
import time

import pytest
import trustme

from meta_crawler import errors
from meta_crawler.net import addresses
from meta_crawler.net.async_client import AsyncClient
from meta_crawler.net.client import BlockingClient
from meta_crawler.net.messages import HttpRequest, headers_suffice
from tests.support.ports import free_port
from tests.support.site import Reply, page

NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
  scgi_temp_path .;
  server {{
    listen 127.0.0.1:{secure} ssl http2; listen 127.0.0.1:{plain};
    ssl_certificate site.pem; ssl_certificate_key site.pem;
    location /gone {{ return 404; }}
    location /upgrade {{ add_header Upgrade h2,h2c; return 200 whole; }}
    location /connection {{ add_header Connection Upgrade; return 200 whole; }}
    location /keep-alive {{ add_header Keep-Alive timeout=5; return 200 whole; }}
    location / {{ return 200 "$connection $http_proxy_authorization"; }}
  }}
}}"""


def request(url, **details):
    usual = {"timeout": 20, "max_bytes": 2**20, "public_only": False}
    return HttpRequest(url=url, **usual | details)


def send_each(*requests):
    with BlockingClient() as client:
        return [client.run(client.send(each)) for each in requests]


@pytest.fixture
def nginx(tmp_path, monkeypatch):
    """An https URL and an http one. Each answer's body is the number of its connection."""
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("needs nginx")
    authority, secure, plain = trustme.CA(), free_port(), free_port()
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "site.pem"
    )
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    (tmp_path / "nginx.conf").write_text(NGINX.format(secure=secure, plain=plain))
    with subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as server:
        while server.poll() is None and not (tmp_path / "nginx.pid").exists():
            time.sleep(0.01)
        yield f"https://localhost:{secure}/", f"http://localhost:{plain}/"
        server.terminate()


def test_requests_at_once_share_one_http2_connection(nginx):
    async def at_once():
        async with AsyncClient() as client:
            await client.send(request(nginx[1]))
            return await asyncio.gather(*(client.send(request(nginx[0])) for _ in range(8)))

    ((protocol, _),) = {(each.protocol, each.body) for each in asyncio.run(at_once())}
    assert protocol == "h2"


@pytest.mark.parametrize("header", ["upgrade", "connection", "keep-alive"])
def test_a_host_that_breaks_http2_is_asked_over_http1(nginx, header):
    url = nginx[0]
    before, odd, after = send_each(request(url), request(url + header), request(url))
    assert (before.protocol, odd.body, after.protocol) == ("h2", b"whole", "HTTP/1.1")

    async def at_once():
        async with AsyncClient() as client:
            return await asyncio.gather(*(client.send(request(url + header)) for _ in range(8)))

    assert {each.body for each in asyncio.run(at_once())} == {b"whole"}


def test_a_connection_outlasts_a_small_body_that_is_not_wanted(nginx):
    url = nginx[1]
    unwanted = request(f"{url}gone", stop_when=headers_suffice)
    first, gone, last = send_each(request(url), unwanted, request(url))
    assert (gone.status, gone.body, last.body) == (404, b"", first.body)


def test_a_tunnel_hides_the_proxy_s_login_and_its_answer(nginx):
    heads = []

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            heads.append(self.request.recv(4096))
            port = int(heads[0].split()[1].rpartition(b":")[2])
            with socket.create_connection(("127.0.0.1", port)) as site:
                self.request.sendall(b"HTTP/1.1 200 Connected\r\nVia: tunnel\r\n\r\n")
                other = {site: self.request, self.request: site}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.TCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        through = {
            "proxy": f"http://127.0.0.1:{proxy.server_address[1]}",
            "headers": [(b"Proxy-Authorization", b"Basic secret")],
        }
        gone, found = send_each(
            request(f"{nginx[0]}gone", stop_when=headers_suffice, **through),
            request(nginx[0], **through),
        )
    assert (gone.status, "via" in gone.headers, found.status) == (404, False, 200)
    assert (b"secret" in heads[0], b"secret" in found.body) == (True, False)


def test_an_unwanted_body_is_not_waited_for(serve):
    asked = request(serve({"/": Reply(headers={"Content-Length": 9})}).url)
    asked.stop_when = headers_suffice

    async def on_a_loop():
        async with AsyncClient() as client:
            return await client.send(asked)

    asked.timeout = 3600
    assert send_each(asked)[0].status == asyncio.run(on_a_loop()).status == 200


def test_a_kept_connection_to_a_private_address_serves_no_guarded_request(serve, monkeypatch):
    site = serve({"/": page()})
    url, answers = f"http://site.test:{site.port}/", [["127.0.0.2"], ["127.0.0.1"]]
    monkeypatch.setattr("meta_crawler.net.client._DNS_SECONDS", -1)
    monkeypatch.setattr(addresses, "look_up", lambda host: answers.pop())
    monkeypatch.setattr(addresses, "is_public", "127.0.0.2".__eq__)
    with pytest.raises(errors.PrivateAddressError):
        send_each(request(url), request(url, public_only=True))
    assert len(site.log) == 1

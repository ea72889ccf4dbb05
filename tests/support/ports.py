import socket


def free_port():
    """A port on loopback for a server that cannot choose its own."""
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        return placeholder.getsockname()[1]

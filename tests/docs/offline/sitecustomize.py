"""Keeps the examples' Python processes on 127.0.0.1. Python imports this by itself from ``PYTHONPATH``."""

import os
import sys
from pathlib import Path


def refuse_other_hosts(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost"):
        # A library may swallow the error, so the test also looks for this file.
        with Path(os.environ["REFUSED_HOSTS"]).open("a") as file:
            print(event, repr(host), sys.argv, file=file)
        raise PermissionError(f"an example may not use the host {host!r}")


if __name__ == "sitecustomize":
    sys.addaudithook(refuse_other_hosts)

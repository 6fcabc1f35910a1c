"""Keeps each process of the tests on 127.0.0.1: left alone, Dask aims at a public host."""

import sys


def refuse_other_hosts(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        address = arguments[1]
        if isinstance(address, tuple) and address[0] != "127.0.0.1":
            # Not an OSError, which Dask would catch.
            raise RuntimeError(f"{event} to {address}")


sys.addaudithook(refuse_other_hosts)

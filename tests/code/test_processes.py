import contextlib
import os
import socket
import sys

from pytest_redfirst.processes import run_bounded

from ..breaker.loop import PYTHON


def test_a_process_whose_parent_has_ended_does_not_outlive_the_command(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        connect = f"import socket; s = socket.create_connection({server.getsockname()})"
        orphan = f"{connect}; print(flush=True); s.recv(1)"
        start = f"subprocess.Popen([{sys.executable!r}, '-c', {orphan!r}], stdout=subprocess.PIPE)"
        (tmp_path / "parent.py").write_text(f"import subprocess\n{start}.stdout.readline()", encoding="utf-8")
        assert run_bounded(f"{PYTHON} parent.py", tmp_path, os.environ, b"", 60).code == 0
        with server.accept()[0] as connection, contextlib.suppress(ConnectionResetError):
            connection.settimeout(10)
            assert connection.recv(1) == b""

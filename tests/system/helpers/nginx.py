"""One nginx worker on loopback, with all its files in one folder."""
import contextlib
import os
import shutil
import subprocess

from lab import is_listening, wait_for

PROGRAM = shutil.which("nginx") or "/usr/sbin/nginx"


@contextlib.contextmanager
def nginx(folder, port, http_block):
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};"
                        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"{'user root;' if os.geteuid() == 0 else ''} daemon off; worker_processes 1;"
        f"pid {folder}/nginx.pid; events {{}} http {{ access_log off; {temporary}\n{http_block} }}")
    process = subprocess.Popen([PROGRAM, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"])

    def listens():
        assert process.poll() is None, "nginx has exited"
        return is_listening(port)
    try:
        wait_for(listens, "nginx")
        yield process
    finally:
        process.terminate()
        process.wait()

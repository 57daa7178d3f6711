"""Two ways to fill the disk under `turnpost serve`."""

import os
import resource
import shutil
import subprocess
from contextlib import contextmanager, suppress


class Tmpfs:
    """A file system of its own, so that writes fail with ENOSPC. Mounting it takes root."""

    name = "tmpfs"

    def __init__(self, folder):
        self._ballast = folder / "ballast"

    @contextmanager
    def full(self, process):
        try:
            with self._ballast.open("wb", buffering=0) as ballast:
                # The service writes meanwhile, so the last of the room is taken piece by piece.
                most = shutil.disk_usage(self._ballast.parent).free - 2**22
                with suppress(OSError):
                    os.posix_fallocate(ballast.fileno(), 0, max(most, 1))
                ballast.seek(0, os.SEEK_END)
                with suppress(OSError):
                    while True:
                        ballast.write(bytes(4096))
            yield
        finally:
            self._ballast.unlink()


class FileSizeLimit:
    """Every write by the process to a file fails with EFBIG. It takes no privilege."""

    name = "RLIMIT_FSIZE"

    @contextmanager
    def full(self, process):
        pid = process.pid
        usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        try:
            yield
        finally:
            if process.pid == pid:
                resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)


@contextmanager
def disk_at(folder, megabytes, *, may_mount):
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=700", "tmpfs", folder]
    if not may_mount or subprocess.run(mount, capture_output=True).returncode:
        yield FileSizeLimit()
        return
    try:
        yield Tmpfs(folder)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)

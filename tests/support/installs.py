"""Install Turnpost as an operator would, and run the main job outside the checkout.

The installs take the newest dependencies that pyproject.toml allows, and not the pins.
The git install sees only what is committed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.support import main_job

CHECKOUT = Path(__file__).resolve().parents[2]
# With either, the checkout could stand in for a file that the install lacks.
for name in ("PYTHONPATH", "PYTHONHOME"):
    os.environ.pop(name, None)


def pip(venv: Path, *arguments: object) -> None:
    command = [venv / "bin/python", "-m", "pip", "--disable-pip-version-check", "--quiet"]
    subprocess.run([*command, *map(str, arguments)], cwd=venv, check=True)


def built_wheel(venv: Path) -> Path:
    pip(venv, "wheel", "--no-deps", "--wheel-dir", venv / "dist", CHECKOUT)
    (wheel,) = (venv / "dist").iterdir()
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    sources = subprocess.check_output([*listing, "service", "workers", "templates"], cwd=CHECKOUT)
    wanted = {name for name in sources.decode().split("\0") if (CHECKOUT / name).is_file()}
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
    if odd := wanted ^ {name.replace("service/templates/", "templates/") for name in names}:
        sys.exit(f"The wheel and the checkout differ in: {', '.join(sorted(odd))}")
    return wheel


def try_install(way: str, python: str) -> None:
    version = subprocess.check_output([python, "--version"], text=True).strip()
    print(f"Installing from {way} on {version}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        venv, folder = Path(scratch, "venv"), Path(scratch, "empty")
        folder.mkdir()
        subprocess.run([python, "-m", "venv", venv], check=True)
        source = built_wheel(venv) if way == "wheel" else f"git+{CHECKOUT.as_uri()}"
        pip(venv, "install", "--no-compile", source)
        # The main job has no Redis, and the tests have more packages than an operator does.
        subprocess.run([venv / "bin/python", "-c", "import kombu.transport.redis"], check=True)
        main_job.run(venv / "bin/turnpost", folder)
    print("The main job ran.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pythons", nargs="*", metavar="PYTHON", help="try both ways on this")
    for way in ("wheel", "git"):
        only = f"try only the {way} install on this"
        parser.add_argument(f"--{way}", action="append", default=[], metavar="PYTHON", help=only)
    given = parser.parse_args()
    tries = [(way, p) for way in ("wheel", "git") for p in given.pythons + getattr(given, way)]
    if not tries:
        parser.error("name a Python")
    for way, python in tries:
        try_install(way, python)


if __name__ == "__main__":
    try:
        main()
    except (main_job.Failure, subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"The install does not work: {error}")

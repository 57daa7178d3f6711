import subprocess
import sys

from tests.support.ports import free_port
from tests.support.processes import ROOT

DRAW = "from tests.support.ports import free_port; print(*(free_port() for _ in range(100)))"


def test_a_port_is_given_once_and_to_one_process():
    ours = [free_port() for _ in range(100)]
    theirs = subprocess.check_output([sys.executable, "-c", DRAW], cwd=ROOT, text=True).split()
    assert len({*ours, *map(int, theirs)}) == 200

"""Fuzz a target, guided by coverage. The exit status is 1 if anything was found.

python -m benchmarks.fuzz TARGET SECONDS [FOLDER OF MORE SEEDS]...
python -m benchmarks.fuzz TARGET FILE          runs one input again

The corpus and the findings are kept in .fuzz/TARGET. SECONDS are of processor time.
Tracing slows a target down, so run a slow input again before you believe it.
"""

import hashlib
import os
import sys
import time
import traceback
from pathlib import Path
from random import Random

from benchmarks.fuzz.mutation import mutate

SLOW_SECONDS, MOST_MEGABYTES = 1, 1024
# Regular expressions show the fuzzer no branches, so long inputs that it keeps only slow it down.
_USUAL_LENGTH = 4096


class Watch:
    """Keeps the first input of each kind of fault and goes on, where libFuzzer would stop."""

    def __init__(self, run, folder: Path, seconds: int) -> None:
        self._run, self._folder = run, folder
        self._end = time.process_time() + seconds
        self._inputs, self._kinds = 0, set()

    def __call__(self, data: bytes) -> None:
        start = time.process_time()
        try:
            self._run(data)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            self._keep(kind, ascii(error)[:200], data)
        self._inputs += 1
        if (now := time.process_time()) - start > SLOW_SECONDS:
            self._keep(f"Slow, {now - start:.0f} s", f"{len(data):,} bytes", data)
        if now > self._end:
            print(f"{self._inputs:,} inputs, {len(self._kinds)} findings.", flush=True)
            # libFuzzer takes any other way out for a crash.
            os._exit(bool(self._kinds))

    def _keep(self, kind: str, detail: str, data: bytes) -> None:
        if kind not in self._kinds:
            self._kinds.add(kind)
            path = self._folder / f"found-{hashlib.sha256(data).hexdigest()[:8]}"
            path.write_bytes(data)
            print(f"{path}: {kind}: {detail}", flush=True)


def fuzz(name: str, seconds: int, more_seeds: list[str]) -> None:
    try:
        import atheris
    except ImportError:
        sys.exit(f"Fuzzing needs atheris: {sys.executable} -m pip install atheris")
    with atheris.instrument_imports(include=["service"]):
        target = _target(name)
    seeds, folder = target.seeds(), Path(".fuzz", name)
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def either_mutation(data: bytes, most: int, seed: int) -> bytes:
        if seed % 3:
            return mutate(data[: max(_USUAL_LENGTH, *map(len, seeds))], seeds, Random(seed), most)
        return atheris.Mutate(data, most)

    flags = [f"-max_len={target.most}", f"-rss_limit_mb={MOST_MEGABYTES}", "-timeout=60"]
    flags += [f"-artifact_prefix={folder}/", "-verbosity=0"]
    arguments = [sys.argv[0], *flags, str(corpus), *more_seeds]
    atheris.Setup(arguments, Watch(target.run, folder, seconds), custom_mutator=either_mutation)
    atheris.Fuzz()


def _target(name: str):
    # Only what is imported after atheris has been set up is traced.
    from benchmarks.fuzz.targets import TARGETS

    return TARGETS.get(name) or sys.exit(f"The targets are: {', '.join(TARGETS)}.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [name, seconds, *more_seeds] if seconds.isdecimal():
            fuzz(name, int(seconds), more_seeds)
        case [name, file]:
            _target(name).run(Path(file).read_bytes())
        case _:
            sys.exit(__doc__)

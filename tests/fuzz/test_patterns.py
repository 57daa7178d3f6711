"""The runs that `python -m benchmarks.fuzz.patterns` tries."""

import re

import pytest

from benchmarks.fuzz.patterns.runs import Run, runs_for


@pytest.mark.parametrize(
    ("pattern", "run"),
    [
        (r"\s*\d", Run("", " ")),
        (r"stop|title:\s*x", Run("title:", "\n")),
        (r"go(?=b*c)", Run("go", "b")),
        (r"<!--.*?-->", Run("", "<!--a")),
    ],
)
@pytest.mark.slow
def test_a_pattern_is_tried_on_what_leads_to_a_repeat_and_fills_it(pattern, run):
    assert run in runs_for(re.compile(pattern))

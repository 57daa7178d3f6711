"""Long work waits for urgent work in another thread, and for nothing else."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from service import right_of_way
from service.right_of_way import giving_way, urgently


@pytest.fixture
def _endless_patience(monkeypatch):
    monkeypatch.setattr(right_of_way, "_LONGEST_WAIT", 600)


@pytest.mark.usefixtures("_endless_patience")
def test_long_work_goes_on_only_once_the_urgent_work_has_ended():
    with ThreadPoolExecutor(1) as other:
        with urgently():
            steps = other.submit(list, giving_way("abc"))
            with pytest.raises(TimeoutError):
                steps.result(0.02)
        assert steps.result() == ["a", "b", "c"]


def test_urgent_work_that_never_ends_only_slows_the_long_work():
    with ThreadPoolExecutor(1) as other, urgently():
        assert other.submit(list, giving_way("abc")).result() == ["a", "b", "c"]


@pytest.mark.usefixtures("_endless_patience")
def test_urgent_work_waits_neither_for_itself_nor_after_a_failure():
    with pytest.raises(ZeroDivisionError), urgently():
        sum(1 / number for number in giving_way([1, 0]))
    assert list(giving_way("abc")) == ["a", "b", "c"]

"""One round of tools/soak, and its judgement of leaks."""

import pytest

from tests.soak.soak import soak
from tests.soak.usage import Usage, leaks


def test_every_step_once_leaves_only_the_steady_worker():
    (held,) = soak(seconds=0, pause=0, seed=1, looks=1)["supervisor"]
    assert (held.threads, held.children) == (1, 1)


@pytest.mark.parametrize(("field", "step"), zip(Usage._fields, [1, 2, 1, 200], strict=True))
def test_steady_growth_is_a_leak_and_one_high_look_is_none(field, step):
    def history(*levels):
        return [Usage(5, 5, 5, 5)._replace(**{field: 5 + step * level}) for level in levels]

    (leak,) = leaks(history(*range(9)))
    assert leak.startswith(field) and leaks(history(*range(9)), samples=True) == [leak]
    assert leaks(history(0, 0, 0, 0, 0, 0, 0, 0, 50)) == []

from typing import Any


def check(case: Any, out: Any, answer: Any) -> None:
    verdict = out.word()
    assert verdict == answer.word()
    if verdict == "YES":
        i, j = out.ints(2, 1, case.N)
        assert i != j
        assert case.A[i - 1] + case.A[j - 1] == case.X

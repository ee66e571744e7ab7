from typing import Any


def interact(case: Any, out: Any, judge: Any) -> None:
    judge.limit(10)
    judge.say(case.N)
    while (guess := out.int(1, case.N)) != case.X:
        judge.reply("<" if guess > case.X else ">")
    judge.reply("=")

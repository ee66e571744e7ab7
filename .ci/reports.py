"""Reads twinfall's reports as their users do: with a JUnit parser and a browser.

Usage: reports.py PATH-TO-TWINFALL
"""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from junitparser import Error, Failure, JUnitXml, TestCase
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
HOSTILE = "</script><img src=x onerror=alert(1)>]]>&amp;\"'"


class Reports:
    """Runs twinfall in a scratch folder, and opens what it writes."""

    def __init__(self, binary: Path, folder: Path, browser: Browser) -> None:
        self.binary = binary
        self.folder = folder
        self.browser = browser

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def run(self, status: int, *arguments: str) -> None:
        ran = subprocess.run(
            [str(self.binary), *arguments, "--junit", "r.xml", "--html", "r.html"],
            cwd=self.folder,
            env={**os.environ, "TWINFALL_CACHE": str(self.folder / "cache")},
            capture_output=True,
            check=False,
            timeout=300,
        )
        assert ran.returncode == status, ran

    def tests(self) -> list[TestCase]:
        suites = JUnitXml.fromfile(str(self.folder / "r.xml"))
        return [test for suite in suites for test in suite]

    @contextmanager
    def page(self) -> Iterator[Page]:
        """The page, which must raise no error or dialog, load nothing and fit."""
        url = (self.folder / "r.html").as_uri()
        events: list[str] = []
        page = self.browser.new_page()
        page.on("pageerror", lambda error: events.append(error.message))
        page.on("console", lambda message: events.append(message.text))
        page.on("request", lambda request: events.append(request.url))
        page.goto(url)
        yield page
        assert events == [url], events
        for width in (1280, 400):
            page.set_viewport_size({"width": width, "height": 720})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.close()


def tab_to(page: Page, target: Locator) -> None:
    for _ in range(30):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError(f"the Tab key never reaches {target}")


def open_stepper(page: Page) -> Locator:
    """Puts the focus on the slider, and gives the caption of the visible frame."""
    tab_to(page, page.get_by_text("Step through the moves"))
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("slider"))
    return page.locator(".caption:visible")


def empty_ball_board(side: int, turns: int) -> str:
    rows = ["." * side] * (side - 1) + ["L".ljust(side, ".")]
    return "\n".join([f"{side} {turns}", *rows, *"L" * turns, ""])


def check_a_pass(reports: Reports) -> None:
    reports.run(0, "stress", "all", "--seed=1", "--cases=50", "--size=small")
    tests = reports.tests()
    puzzles = ["tetris", "mineral", "mineral2", "ball"]
    assert [test.classname for test in tests] == puzzles
    assert all(test.is_passed for test in tests)
    with reports.page() as page:
        expect(page.locator("h1")).to_contain_text("all as expected in 200 cases")
        expect(page.locator(".coverage table:visible")).to_have_count(4)
        colour = "getComputedStyle(document.body).backgroundColor"
        page.emulate_media(color_scheme="light")
        assert page.evaluate(colour) == "rgb(255, 255, 255)"
        page.emulate_media(color_scheme="dark")
        assert page.evaluate(colour) == "rgb(20, 24, 29)"


def check_an_error(reports: Reports) -> None:
    reports.run(2, "stress", "ball", "missing.cpp")
    [test] = reports.tests()
    assert [type(result) for result in test.result] == [Error]


def check_the_keyboard(reports: Reports) -> None:
    reports.write("ball/1.in", empty_ball_board(100, 7))
    reports.run(1, "replay", "ball", "--fault=fifth-fall")
    with reports.page() as page:
        caption = open_stepper(page)
        wrong = "After turn 6 (L, counter-clockwise): the first wrong move"
        expect(caption).to_have_text(wrong)
        for key, text in [
            ("ArrowLeft", "After turn 5"),
            ("End", "After turn 7"),
            ("Home", "Before the first move"),
            ("ArrowRight", "After turn 1"),
        ]:
            page.keyboard.press(key)
            expect(caption).to_contain_text(text)
        # A left turn takes the ball from the bottom left to the bottom right.
        expect(page.locator(".frame:visible .ball")).to_have_attribute("d", "M99.5 99.5h0")
        for button, text in [("Next", "After turn 2"), ("Go to", wrong)]:
            tab_to(page, page.get_by_role("button", name=button))
            page.keyboard.press("Space")
            expect(caption).to_contain_text(text)
        copy = page.locator(".reproduce button")
        tab_to(page, copy)
        page.keyboard.press("Enter")
        expect(copy).not_to_have_text("Copy")


def check_the_largest_board(reports: Reports) -> None:
    reports.write("ball/1.in", empty_ball_board(1000, 3))
    reports.run(1, "replay", "ball", "--fault=swapped-turns")
    with reports.page() as page:
        assert page.locator("*").count() < 1000
        # The expected and the actual ball are far apart, and both must be in view.
        expect(page.locator(".boards .ball[d^=M]")).to_have_count(6)
        caption = open_stepper(page)
        page.keyboard.press("Home")
        expect(caption).to_have_text("Before the first move")
        expect(page.locator(".frame:visible .ball")).to_have_attribute("d", "M0.5 99.5h0")


def check_hostile_text(reports: Reports) -> None:
    output = reports.write("output", f"..\n{HOSTILE}\x1b\x00\uffff\n")
    shown = HOSTILE + r"\x1b\x00\u{ffff}"
    command = shlex.join(["cat", str(output)])
    name = "<img src=x>]]>\"'\x01"
    reports.write(f"{name}/1.in", empty_ball_board(2, 1))
    reports.write(f"{name}/1.out", "..\n.L\n")
    # As a user's own problem it gets a diff, and as a puzzle it gets boards.
    for options, drawing in [([], ".diff"), (["--problem=ball"], ".boards")]:
        reports.run(1, "replay", name, "--command", command, *options)
        [test] = reports.tests()
        [result] = test.result
        assert isinstance(result, Failure)
        assert result.type == "wrong-answer"
        details = result.text or ""
        assert shown in details, details
        with reports.page() as page:
            expect(page.locator(drawing)).to_be_visible()
            expect(page.locator("img")).to_have_count(0)
            expect(page.locator("script")).to_have_count(1)
            expect(page.locator("pre", has_text="onerror")).to_contain_text(shown)
            assert page.locator(".reproduce code").inner_text() in details


def check_the_shaded_source(reports: Reports) -> None:
    reports.write("C.format", "A\n0 <= A <= 9\n")
    reports.write("C_brute.py", "print(int(input()) >= 5)\n")
    reports.write("C.py", f"a = int(input())\nprint(a > 5)  # {HOSTILE} {'wide ' * 60}\n")
    reports.run(1, "why", "C.py", "--seed=1", "--time=4m")
    with reports.page() as page:
        line = page.locator(".source .likely", has_text="No. 1.")
        expect(line).to_contain_text(f"print(a > 5)  # {HOSTILE}")
        expect(line).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
        expect(page.locator("ins")).to_contain_text("print(a >= 5)")
        expect(page.locator("img")).to_have_count(0)


def main() -> None:
    chromium = shutil.which("chromium")
    if len(sys.argv) != 2 or chromium is None:
        sys.exit("usage: reports.py PATH-TO-TWINFALL, with chromium on PATH")
    binary = Path(sys.argv[1]).resolve()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        for check in (
            check_a_pass,
            check_an_error,
            check_the_keyboard,
            check_the_largest_board,
            check_hostile_text,
            check_the_shaded_source,
        ):
            with tempfile.TemporaryDirectory() as folder:
                check(Reports(binary, Path(folder), browser))
            print("ok", check.__name__)
        browser.close()


if __name__ == "__main__":
    main()

"""Crashes on a long input, so that the saved case is not the smallest."""

import sys

sys.exit(7 if len(sys.stdin.read().split()) > 60 else 0)

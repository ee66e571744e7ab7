"""Python imports this when it starts. The hook is a module apart, so that its bytecode is kept."""

import sys

setting, sys.dont_write_bytecode = sys.dont_write_bytecode, False
import twinfall_hook  # noqa: E402

sys.dont_write_bytecode = setting
twinfall_hook.start()

"""Starts a checker or an interactor that is one function.

The warm runner runs this file again for each case. So the work is in modules, which stay loaded.
"""

import os
import sys

sys.path.append(os.path.join(os.path.dirname(__file__), "function"))
setting, sys.dont_write_bytecode = sys.dont_write_bytecode, False
import twinfall_function  # noqa: E402

sys.dont_write_bytecode = setting
sys.exit(twinfall_function.main())

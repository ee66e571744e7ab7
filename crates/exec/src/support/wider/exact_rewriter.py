"""Rewrites a Python source so that it computes with the numbers of twinfall_exact.py.

For example, `int(a / 3)` becomes `int(a / _exact.divisor(3))`. The only argument is the file,
which is rewritten in place. It is left empty if it has nothing to rewrite.
"""

import ast
import os
import sys

MODULE = "_exact"
# The functions of `math` that have an exact twin.
MATH_FUNCTIONS = ("sqrt", "pow")


def call(name: str, *arguments: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name(MODULE, ast.Load()), name, ast.Load())
    return ast.Call(function, list(arguments), [])


def is_name(node: ast.expr, *names: str) -> bool:
    return isinstance(node, ast.Name) and node.id in names


def is_math_function(node: ast.expr) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr in MATH_FUNCTIONS and is_name(node.value, "math")
    return is_name(node, "sqrt")


class Rewriter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.has_rounding = False

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float):
            return node
        self.has_rounding = True
        return call("literal", node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.right = self.divisor(node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.value = self.divisor(node.value)
        return node

    def divisor(self, node: ast.expr) -> ast.expr:
        self.has_rounding = True
        return call("divisor", node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if is_math_function(node.func) or (is_name(node.func, "float") and not is_infinity(node)):
            self.has_rounding = True
            node.func = call("function", node.func)
        elif is_name(node.func, "map") and node.args and is_name(node.args[0], "float"):
            self.has_rounding = True
            node.args[0] = call("function", node.args[0])
        return node


def is_infinity(node: ast.Call) -> bool:
    return any(isinstance(it, ast.Constant) and "inf" in str(it.value).lower() for it in node.args)


def rewrite(source: bytes) -> str:
    tree, rewriter = ast.parse(source), Rewriter()
    rewriter.visit(tree)
    if not rewriter.has_rounding:
        return ""
    folder = os.path.dirname(os.path.abspath(__file__))
    loading = f"__import__('sys').path.append({folder!r})\nimport twinfall_exact as {MODULE}"
    # Only a docstring may come before an import from __future__.
    futures = [
        at
        for at, it in enumerate(tree.body, 1)
        if isinstance(it, ast.ImportFrom) and it.module == "__future__"
    ]
    start = max(futures, default=0)
    tree.body[start:start] = ast.parse(loading).body
    return ast.unparse(tree) + "\n"


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as original:
        rewritten = rewrite(original.read())
    with open(sys.argv[1], "w", encoding="utf-8") as result:
        result.write(rewritten)

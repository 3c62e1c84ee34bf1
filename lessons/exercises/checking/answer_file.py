"""Getting one function out of a student's file, without running the rest of their program.

That rest may ask for input, draw pictures, or train for minutes.
"""

import ast
import symtable
from contextlib import suppress
from pathlib import Path
from typing import Any


def load_function(file: str, name: str) -> Any:
    """None, if the file has nothing of that name."""
    statements = ast.parse(Path(file).read_bytes(), file).body
    names: dict[str, Any] = {"__name__": "answer", "__file__": file}
    if not any(name in _changed_by(statement) for statement in statements):
        exec(compile(ast.Module(statements, []), file, "exec"), names)  # it may import it with *
        return names.get(name)
    for statement in needed_for(name, statements):
        # If the function really needs what failed here, then calling it will say so.
        with suppress(Exception):
            exec(compile(ast.Module([statement], []), file, "exec"), names)
    return names.get(name)


def needed_for(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """The statements that set this name, those that set what they use, and so on."""
    wanted = {name, "sys", "*"}  # sys.path and `import *` may be needed, without being named
    while True:
        needed = [statement for statement in statements if _changed_by(statement) & wanted]
        used = wanted.union(*map(_used_by, needed))
        if used == wanted:
            return needed
        wanted = used


def _changed_by(node: ast.AST) -> set[str]:
    """The global names that a statement sets or may change, as in a = 1, a[0] = 1 and a.sort()."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.alias):
        return {(node.asname or node.name).partition(".")[0]}
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return _root_of(node.value.func) if isinstance(node.value.func, ast.Attribute) else set()
    if isinstance(getattr(node, "ctx", None), ast.Store) and not isinstance(node, ast.Tuple):
        return _root_of(node)
    if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test):
        return set()
    names: set[str] = set()
    for child in ast.iter_child_nodes(node):
        # Inside a loop or a `with`, np.save(…) is a part of the student's own program.
        if not isinstance(child, ast.Expr | ast.comprehension):
            names |= _changed_by(child)
    return names


def _root_of(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _used_by(statement: ast.stmt) -> set[str]:
    """The global names that it reads. A function's own variables are not among them."""
    names = set()
    scopes = [symtable.symtable(ast.unparse(statement), "answer", "exec")]
    for scope in scopes:  # the list grows as we go through it
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if symbol.is_referenced() and symbol.is_global():
                names.add(symbol.get_name())
    return names

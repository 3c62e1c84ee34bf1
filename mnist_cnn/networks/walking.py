"""Following a graph back from a result to all that it is computed from."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import tensorflow.compat.v1 as tf

Node = TypeVar("Node")


def upstream(ends: Iterable[Node], inputs_of: Callable[[Node], Iterable[Node]]) -> set[Node]:
    found, waiting = set(), list(ends)
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += inputs_of(node)
    return found


def operations_for(end: tf.Operation) -> list[tf.Operation]:
    """In the order in which they were made."""
    needed = upstream([end], lambda one: [tensor.op for tensor in one.inputs] + one.control_inputs)
    return [operation for operation in end.graph.get_operations() if operation in needed]


def has_a_row_per_picture(tensor: tf.Tensor) -> bool:
    return tensor.dtype == tf.float32 and bool(tensor.shape.rank) and tensor.shape[0] is None

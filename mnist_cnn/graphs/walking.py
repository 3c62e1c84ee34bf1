"""Following a graph backwards, from a result to all that it is computed from."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import tensorflow.compat.v1 as tf

Node = TypeVar("Node")


def ancestors(ends: Iterable[Node], inputs_of: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """These nodes, their inputs, the inputs of those, and so on."""
    found, waiting = set(), list(ends)
    while waiting:
        node = waiting.pop()
        if node not in found:
            found.add(node)
            waiting += inputs_of(node)
    return found


def needed_for(end: tf.Operation, fed: tf.Tensor | None = None) -> set[tf.Operation]:
    """The operations that must run to give this one. What is `fed` need not be computed."""

    def inputs_of(operation: tf.Operation) -> list[tf.Operation]:
        makers = [tensor.op for tensor in operation.inputs if tensor is not fed]
        return makers + operation.control_inputs

    return ancestors([end], inputs_of)


def operations_for(end: tf.Operation) -> list[tf.Operation]:
    """The same, in the order in which they were made."""
    needed = needed_for(end)
    return [operation for operation in end.graph.get_operations() if operation in needed]


def producer(tensor: tf.Tensor) -> tf.Operation:
    """The operation that does the work, behind any that only pass its result on."""
    while tensor.op.type in ("Identity", "Reshape", "Squeeze"):
        tensor = tensor.op.inputs[0]
    return tensor.op

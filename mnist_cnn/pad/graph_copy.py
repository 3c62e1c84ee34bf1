"""A copy of a model's graph to try `session.run` on. Nothing done to it is ever saved."""

import re
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import as_rows, one_hot
from mnist_cnn.errors import InputError
from mnist_cnn.graphs.sessions import fill, open_session
from mnist_cnn.graphs.walking import operations_for
from mnist_cnn.networks.describing import activations
from mnist_cnn.networks.model import Model
from mnist_cnn.pad.inside import packed
from mnist_cnn.reading.predictor import Predictor
from mnist_cnn.storage.graph import store, stored_network

LEARNING_RATE = 1e-4  # the lecture's
WEIGHTS_SHOWN = 5
LEAST_KEPT = 0.01  # far less, and dropout would divide by zero
MEANINGS = {"x": "the picture", "y": "the label", "keep_prob": "the share that dropout keeps"}
UNFED = re.compile(r"You must feed a value for placeholder tensor '(\w+)'[^\n]*")
Json = dict[str, Any]


class GraphCopy:
    def __init__(self, original: Predictor) -> None:
        self.original, self.classes = original, original.design.classes
        self.model = model = Model(original.design, network=stored_network(store(original.model)))
        with model.graph.as_default():
            y = tf.placeholder(tf.float32, model.logits.shape, name="y")
            prediction = tf.argmax(model.logits, 1)
            losses = tf.nn.softmax_cross_entropy_with_logits_v2(labels=y, logits=model.logits)
            loss = tf.reduce_mean(losses)
            train_step = tf.train.AdamOptimizer(LEARNING_RATE).minimize(loss)
            self.initializer = tf.global_variables_initializer()

        self.placeholders = {"x": model.x, "keep_prob": model.keep_prob, "y": y}
        self.nodes = _layers(model) | dict(prediction=prediction, loss=loss, train_step=train_step)
        # For each node, the operation that shows it has run. A training step skips the loss's mean.
        self.operations = {name: _producer(node) for name, node in self.nodes.items()}
        cross_entropy = (node for node in operations_for(losses.op) if "Entropy" in node.type)
        self.operations["loss"] = next(cross_entropy)
        self.session = open_session(model.graph, optimise=False)  # so that each can be seen to run
        self.reset()

    def reset(self) -> Json:
        self.session.run(self.initializer)
        fill(self.session, self.model.variables, self.original.weights())
        self.steps = 0
        said = "The weights are the saved model's again."
        return {"said": said, "weights": self._about_weights()}

    def describe(self) -> Json:
        """Each node with its shape, and each placeholder with the first node that needs it."""
        nodes, waiting = [], dict(self.placeholders)
        for name, node in self.nodes.items():
            needed = operations_for(getattr(node, "op", node))
            fed_here = [key for key, placeholder in waiting.items() if placeholder.op in needed]
            feeds = [{"name": key, "shape": _shape(waiting.pop(key))} for key in fed_here]
            nodes.append({"name": name, "shape": _shape(node), "feeds": feeds})
        return {"nodes": nodes, "weights": self._about_weights()}

    def run(
        self, names: list[str], image: np.ndarray | None, label: str | None, keep_prob: float | None
    ) -> Json:
        if not names or not set(names) <= set(self.nodes):
            raise InputError("tick at least one of the graph's nodes to fetch")
        feeds = self._feeds(image, label, keep_prob)
        fetched = names[0] if len(names) == 1 else f"[{', '.join(names)}]"
        fed = ", ".join(f"{name}: {text}" for name, (text, _) in feeds.items())
        line = f"session.run({fetched}, feed_dict={{{fed}}})" if fed else f"session.run({fetched})"

        fetches = {name: self.nodes[name] for name in names}
        masks = {name: node.op.inputs[0] for name, node in fetches.items() if _is_dropout(node)}
        feed_dict = {self.placeholders[name]: value for name, (_, value) in feeds.items()}
        tracing, trace = tf.RunOptions(trace_level=tf.RunOptions.SOFTWARE_TRACE), tf.RunMetadata()
        before = self.session.run(self.model.variables)
        try:
            values, kept = self.session.run((fetches, masks), feed_dict, tracing, trace)
        except tf.errors.InvalidArgumentError as error:
            if not (unfed := UNFED.search(error.message)):
                raise
            name, failure = unfed[1], f"InvalidArgumentError: {unfed[0]}"
            said = f"What you fetched needs {name}, {MEANINGS[name]}. Tick {name} under feed."
            return {"line": line, "failure": failure, "said": said, "unfed": name}

        after = self.session.run(self.model.variables)
        changed = sum(int(np.count_nonzero(before[name] != after[name])) for name in after)
        said = f"The green nodes ran. {f'{changed:,} weights' if changed else 'No weight'} changed."
        if "train_step" in names:
            self.steps += 1
            said += " A step needs the gradient of the loss, so the loss ran too."
        traced = {node.node_name for each in trace.step_stats.dev_stats for node in each.node_stats}
        ran = [name for name, operation in self.operations.items() if operation.name in traced]
        for name, placeholder in self.placeholders.items():
            if any(user.name in traced for user in placeholder.consumers()):
                ran.append(name)
        shown = {name: self._shown(name, value, kept.get(name)) for name, value in values.items()}
        weights = self._about_weights(before if changed else None)
        return {"line": line, "said": said, "ran": ran, "values": shown, "weights": weights}

    def _feeds(self, image: np.ndarray | None, label: str | None, keep_prob: float | None) -> Json:
        """For each placeholder that is fed: how a student would write its value, and the value."""
        feeds: Json = {} if image is None else {"x": ("[drawing]", as_rows(image[None]))}
        if label is not None:
            if label not in self.classes:
                raise InputError("the label must be one of the model's classes")
            row = one_hot(np.array([self.classes.index(label)]), len(self.classes))
            feeds["y"] = row.astype(int).tolist() if row.size <= 10 else "[one_hot]", row
        if keep_prob is not None:
            if not LEAST_KEPT <= keep_prob <= 1:
                raise InputError(f"keep_prob must be above 0; here, from {LEAST_KEPT} to 1")
            feeds["keep_prob"] = keep_prob, keep_prob
        return feeds

    def _shown(self, name: str, value: Any, kept: np.ndarray | None) -> Json:
        if name == "prediction":
            return {"text": f"{value.tolist()}, which is {self.classes[value[0]]}"}
        if name == "train_step":
            return {"text": "None: it has no value, but it changes the weights"}
        if name == "loss":
            note = f"So the label got {np.exp(-value):.1%}."
            if (temperature := self.original.record.temperature) != 1:
                note += f" The pad's own percentages first divide the scores by {temperature}."
            return {"text": f"{value:.5g}", "note": note}
        if value.size <= 10:
            return {"text": "[" + ", ".join(f"{number:.2f}" for number in value.flat) + "]"}
        text = f"{value.size:,} numbers, {np.mean(value == 0):.0%} of them 0"
        if kept is None:
            return {"text": text, "array": packed(value[0])}
        note = f"Dropout dropped {np.count_nonzero(~kept):,} units, shown in black."
        return {"text": text, "array": packed(value[0]), "kept": packed(kept[0]), "note": note}

    def _about_weights(self, before: dict[str, np.ndarray] | None = None) -> str:
        def first_few(values: np.ndarray) -> str:
            return ", ".join(f"{value:.5f}" for value in values.flat[:WEIGHTS_SHOWN])

        name = [name for name, variable in self.model.variables.items() if variable.trainable][-1]
        steps = "1 step" if self.steps == 1 else f"{self.steps} steps"
        trained = f"been trained for {steps}" if self.steps else "not been trained"
        now = first_few(self.session.run(self.model.variables[name]))
        text = f"This copy has {trained}. {name} begins {now}"
        return f"{text} (before: {first_few(before[name])})" if before else text


def _layers(model: Model) -> dict[str, Any]:
    """The named layers in order, with dropout where it comes between them."""
    dropouts = list(filter(_is_dropout, activations(model)))
    layers: dict[str, tf.Tensor] = {}
    for name, output, _ in model.layers:
        while dropouts and dropouts[0].op in operations_for(output.op):
            layers[f"dropout{len(layers)}" if "dropout" in layers else "dropout"] = dropouts.pop(0)
        layers[name] = output
    if not layers or _producer(model.layers[-1].output) is not _producer(model.logits):
        layers["logits"] = model.logits
    return layers


def _is_dropout(node: Any) -> bool:
    return tf.is_tensor(node) and node.op.type == "SelectV2" and "dropout" in node.name


def _producer(node: Any) -> tf.Operation:
    """The operation that does the work, behind any that only pass its result on."""
    operation = getattr(node, "op", node)
    if operation.type == "NoOp":  # a training step only waits for its updates
        return _producer(operation.control_inputs[0])
    return _producer(operation.inputs[0]) if operation.type == "Identity" else operation


def _shape(node: Any) -> str:
    return str(node.shape.as_list()) if tf.is_tensor(node) else ""

"""A copy of a model's graph to try `session.run` on. Nothing done to it is ever saved."""

import re
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import as_rows, one_hot
from mnist_cnn.errors import InputError
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.sessions import fill
from mnist_cnn.networks.walking import operations_for
from mnist_cnn.pad.inside import packed
from mnist_cnn.reading.predictor import Predictor
from mnist_cnn.storage.graph import store, stored_network

LEARNING_RATE = 1e-4  # the lecture's
WEIGHTS_SHOWN = 5
LEAST_KEPT = 0.01  # far less, and dropout would divide by zero
MEANINGS = {"x": "the picture", "y": "the label", "keep_prob": "the share that dropout keeps"}
UNFED = re.compile(r"You must feed a value for placeholder tensor '(\w+)'[^\n]*")


class Scratch:
    def __init__(self, predictor: Predictor) -> None:
        self.copy_of, self.steps = predictor, 0
        self.classes, self.start = predictor.design.classes, predictor.weights()
        model = Model(predictor.design, network=stored_network(store(predictor.model)))
        with model.graph.as_default():
            y = tf.placeholder(tf.float32, model.logits.shape, name="y")
            prediction = tf.argmax(model.logits, 1)
            losses = tf.nn.softmax_cross_entropy_with_logits_v2(labels=y, logits=model.logits)
            loss = tf.reduce_mean(losses)
            train_step = tf.train.AdamOptimizer(LEARNING_RATE).minimize(loss)
            self.initializer = tf.global_variables_initializer()

        self.model = model
        self.placeholders = {"x": model.x, "keep_prob": model.keep_prob, "y": y}
        ends = {"prediction": prediction, "loss": loss, "train_step": train_step}
        self.fetchable = _layers(model) | ends
        self.producers = {name: _producer(node) for name, node in self.fetchable.items()}
        # A training step runs the cross entropy, but has no need of its mean.
        self.producers["loss"] = next(
            one for one in operations_for(losses.op) if one.type == "SoftmaxCrossEntropyWithLogits"
        )
        # Left to itself, TensorFlow merges nodes to save time. Here each should be seen to run.
        config = tf.ConfigProto()
        config.gpu_options.allow_growth = True
        config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        self.session = tf.Session(graph=model.graph, config=config)
        self.reset()

    def reset(self) -> dict[str, Any]:
        self.session.run(self.initializer)
        fill(self.session, self.model.variables, self.start)
        self.steps = 0
        return {
            "said": "The weights are the saved model's again.",
            "weights": self._about_weights(),
        }

    def describe(self) -> dict[str, Any]:
        """Each node with its shape, and each placeholder with the first node that needs it."""
        nodes, waiting = [], dict(self.placeholders)
        for name, node in self.fetchable.items():
            upstream = operations_for(getattr(node, "op", node))
            fed_here = [key for key, placeholder in waiting.items() if placeholder.op in upstream]
            feeds = [{"name": key, "shape": _shape(waiting.pop(key))} for key in fed_here]
            nodes.append({"name": name, "shape": _shape(node), "feeds": feeds})
        return {"nodes": nodes, "weights": self._about_weights()}

    def run(
        self,
        fetches: list[str],
        image: np.ndarray | None,
        label: str | None,
        keep_prob: float | None,
    ) -> dict[str, Any]:
        if not fetches or not set(fetches) <= set(self.fetchable):
            raise InputError("tick at least one of the graph's nodes to fetch")
        feeds = self._feeds(image, label, keep_prob)
        fetched = fetches[0] if len(fetches) == 1 else f"[{', '.join(fetches)}]"
        fed = ", ".join(f"{name}: {text}" for name, (text, _) in feeds.items())
        line = f"session.run({fetched}, feed_dict={{{fed}}})" if fed else f"session.run({fetched})"

        before, trace = self.session.run(self.model.variables), tf.RunMetadata()
        wanted = {name: self.fetchable[name] for name in fetches}
        masks = {
            name: node.op.inputs[0]
            for name, node in wanted.items()
            if _is_dropout(getattr(node, "op", node))
        }
        try:
            values, kept = self.session.run(
                (wanted, masks),
                {self.placeholders[name]: value for name, (_, value) in feeds.items()},
                tf.RunOptions(trace_level=tf.RunOptions.SOFTWARE_TRACE),
                trace,
            )
        except tf.errors.InvalidArgumentError as error:
            if not (unfed := UNFED.search(error.message)):
                raise
            name = unfed[1]
            said = f"What you fetched needs {name}, {MEANINGS[name]}. Tick {name} under feed."
            failure = f"InvalidArgumentError: {unfed[0]}"
            return {"line": line, "failure": failure, "said": said, "unfed": name}

        after = self.session.run(self.model.variables)
        changed = sum(int(np.count_nonzero(before[name] != after[name])) for name in after)
        said = f"The green nodes ran. {f'{changed:,} weights' if changed else 'No weight'} changed."
        if "train_step" in fetches:
            self.steps += 1
            said += " A step needs the gradient of the loss, so the loss ran too."
        traced = {
            node.node_name for device in trace.step_stats.dev_stats for node in device.node_stats
        }
        return {
            "line": line,
            "said": said,
            "ran": self._ran(traced),
            "values": {
                name: self._shown(name, value, kept.get(name)) for name, value in values.items()
            },
            "weights": self._about_weights(before if changed else None),
        }

    def _feeds(
        self, image: np.ndarray | None, label: str | None, keep_prob: float | None
    ) -> dict[str, tuple[str, Any]]:
        """For each placeholder that is fed: how a student would write its value, and the value."""
        feeds: dict[str, tuple[str, Any]] = {}
        if image is not None:
            feeds["x"] = "[drawing]", as_rows(image[None])
        if label is not None:
            if label not in self.classes:
                raise InputError("the label must be one of the model's classes")
            row = one_hot(np.array([self.classes.index(label)]), len(self.classes))
            feeds["y"] = (
                str(row.astype(int).tolist()) if len(self.classes) <= 10 else "[one_hot]",
                row,
            )
        if keep_prob is not None:
            if not LEAST_KEPT <= keep_prob <= 1:
                raise InputError(f"keep_prob must be above 0; here, from {LEAST_KEPT} to 1")
            feeds["keep_prob"] = str(keep_prob), keep_prob
        return feeds

    def _ran(self, traced: set[str]) -> list[str]:
        ran = [name for name, producer in self.producers.items() if producer.name in traced]
        for name, placeholder in self.placeholders.items():
            if any(user.name in traced for user in placeholder.consumers()):
                ran.append(name)
        return ran

    def _shown(self, name: str, value: Any, kept: np.ndarray | None) -> dict[str, Any]:
        if name == "prediction":
            return {"text": f"{value.tolist()}, which is {self.classes[value[0]]}"}
        if value is None:
            return {"text": "None: it has no value, but it changes the weights"}
        if np.ndim(value) == 0:
            temperature = self.copy_of.checkpoint.record.temperature
            note = f"So the label got {np.exp(-value):.1%}."
            if temperature != 1:
                note += (
                    " The pad's percentages are calibrated:"
                    f" it first divides the scores by {temperature}."
                )
            return {"text": f"{value:.5g}", "note": note}
        first = ", ".join(f"{number:.2f}" for number in value.flat[:10])
        text = (
            f"[{first}]"
            if value.size <= 10
            else f"{value.size:,} numbers, {np.mean(value == 0):.0%} of them 0"
        )
        shown = {"text": text, "array": packed(value[0]) if value.size > 10 else None}
        if kept is not None:
            shown |= {
                "kept": packed(kept[0]),
                "note": f"Dropout dropped {np.count_nonzero(~kept):,} units, shown in black.",
            }
        return shown

    def _about_weights(self, before: dict[str, np.ndarray] | None = None) -> str:
        def first_few(values: np.ndarray) -> str:
            return ", ".join(f"{value:.5f}" for value in values.flat[:WEIGHTS_SHOWN])

        name = [name for name, variable in self.model.variables.items() if variable.trainable][-1]
        steps = f"{self.steps} step{'s' * (self.steps > 1)}"
        text = (
            f"This copy has been trained for {steps}."
            if self.steps
            else "This copy has not been trained."
        )
        text += f" {name} begins {first_few(self.session.run(self.model.variables[name]))}"
        return f"{text} (before: {first_few(before[name])})" if before else text


def _layers(model: Model) -> dict[str, tf.Tensor]:
    """The named layers in order, with dropout where it comes between them."""
    dropouts = [
        operation.outputs[0] for operation in model.graph.get_operations() if _is_dropout(operation)
    ]
    layers: dict[str, tf.Tensor] = {}
    for name, output, _ in model.layers:
        upstream = operations_for(output.op)
        while dropouts and dropouts[0].op in upstream:
            layers["dropout" if "dropout" not in layers else f"dropout{len(layers)}"] = (
                dropouts.pop(0)
            )
        layers[name] = output
    if not layers or _producer([*layers.values()][-1]) is not _producer(model.logits):
        layers["logits"] = model.logits
    return layers


def _is_dropout(operation: tf.Operation) -> bool:
    return operation.type == "SelectV2" and bool(re.match("network/.*dropout", operation.name))


def _producer(node: Any) -> tf.Operation:
    """The operation that does the work, behind any that only pass its result on."""
    operation = getattr(node, "op", node)
    while operation.type == "Identity":
        operation = operation.inputs[0].op
    if operation.type == "NoOp":  # a training step only waits for its updates
        return _producer(operation.control_inputs[0])
    return operation


def _shape(node: Any) -> str:
    return str(node.shape.as_list()) if tf.is_tensor(node) else ""

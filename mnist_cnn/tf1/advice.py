"""What to tell a student whose handout stops."""

import re
import sysconfig
import traceback
from pathlib import Path

EXTRA = ("tf_keras", "tf_slim", "tensorflow_estimator")
NEEDS_KERAS_2 = ("tensorflow.layers.", "tensorflow.nn.rnn_cell.", "tensorflow.contrib.rnn.")
INSTEAD = {
    "contrib.tensor_forest": "scikit-learn's RandomForestClassifier",
    "contrib.boosted_trees": "scikit-learn's HistGradientBoostingClassifier",
    "contrib.learn": "tf.estimator, or Keras",
    "contrib.seq2seq": "tf.nn.dynamic_rnn, or Keras",
    "contrib.legacy_seq2seq": "tf.nn.dynamic_rnn, or Keras",
    "contrib.cudnn_rnn": "tf.nn.rnn_cell",
    "contrib.rnn": "the cells in tf.nn.rnn_cell",
    "contrib.image": "tf.image",
    "contrib.opt": "the optimisers in tf.train",
    "examples": "your own copy of that file; only input_data is included",
}
BEFORE_1_0 = {
    "mul": "multiply",
    "sub": "subtract",
    "neg": "negative",
    "pack": "stack",
    "unpack": "unstack",
    "select": "where",
    "scalar_summary": "summary.scalar",
    "histogram_summary": "summary.histogram",
    "image_summary": "summary.image",
    "merge_all_summaries": "summary.merge_all",
    "SummaryWriter": "summary.FileWriter",
}
PYTHON_2 = {
    r"call to 'print'|print [\"'\w]": "write print(...) with brackets",
    r"except \w+(\.\w+)*, \w+:": "write `except Error as name:`",
    r"name 'xrange'": "write range in place of xrange",
    r"name 'raw_input'": "write input in place of raw_input",
    r"name 'unicode'": "write str in place of unicode",
    r"named 'cPickle'": "import pickle in place of cPickle",
    r"named 'urllib2'|'urllib' has no attribute": "use urllib.request",
    r"attribute 'iteritems'": "write .items() in place of .iteritems()",
    r"'float' object cannot be interpreted as an integer": "divide with // to get a whole number",
}
OTHER_CURES = {  # for signs in the error, or in the line that raised it
    r"attribute 'predict_classes'": "Write model.predict(x).argmax(axis=1) in its place.",
    r"attribute 'predict_proba'": "Write model.predict(x) in its place.",
    r"attribute 'tostring'|fromstring": "Write tobytes for tostring, frombuffer for fromstring.",
    r"attribute 'clock'": "Write time.perf_counter() in place of time.clock().",
    r"tensorflow\.python\.keras": "Import from tensorflow.keras, and not tensorflow.python.keras.",
    r"(tf|tensorflow)\.(__version__|VERSION)": (
        "Delete that check of the version. The number is today's, but the interface is 1.x's."
    ),
}
LONGEST_MESSAGE = 6  # lines


class GoneError(ImportError):
    """The script needs something that is not here. The message says what to do."""


def install(name: str) -> str:
    name = name.replace("tensorflow.", "tf.")
    return f'{name} needs an extra. In the project\'s folder, run: python -m pip install ".[tf1]"'


def instead_of(full_name: str) -> str:
    name = full_name.removeprefix("tensorflow.")
    if name in BEFORE_1_0:
        return f"tf.{name} is from before TensorFlow 1.0. Write tf.{BEFORE_1_0[name]}"
    for start, other in INSTEAD.items():
        if name.startswith(start):
            return f"tf.{name} is gone for good. Use {other}"
    if name.startswith("contrib"):
        return f"tf.{name} is gone for good. Use Keras, or see docs/your-course.md"
    return f"TensorFlow 1.x has no tf.{name}"


def report(error: BaseException) -> list[str]:
    """The student's own lines of the traceback, the error, and any advice."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if _is_theirs(f.filename)]
    said = "".join(traceback.format_list(frames)).splitlines()
    if isinstance(error, SyntaxError):
        said += "".join(traceback.format_exception_only(error)).splitlines()
    elif isinstance(error, GoneError):
        said.append(f"error: {error}")
    else:
        said += f"{type(error).__name__}: {_message(error)}".splitlines()[:LONGEST_MESSAGE]

    details = f"{error} {getattr(error, 'text', '')}"
    for sign, cure in PYTHON_2.items():
        if re.search(sign, details):
            return [*said, f"This script is written for Python 2: {cure}."]
    failed_line = frames[-1].line if frames else ""
    for sign, cure in OTHER_CURES.items():
        if re.search(sign, f"{error} {failed_line}"):
            return [*said, cure]
    if "not available with Keras 3" in details:
        said.append(install("This script"))
    return said


def _message(error: BaseException) -> str:
    """TensorFlow wraps the cause in a second traceback. The error before it has only the cause."""
    cause = error.__context__ if hasattr(error, "node_def") else None
    return str(getattr(cause, "message", None) or error).strip()


def _is_theirs(file: str) -> bool:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders = [*map(Path, libraries), Path(__file__).parent.parent]
    is_library = "site-packages" in file or any(Path(file).is_relative_to(f) for f in folders)
    return not is_library and not file.startswith("<")

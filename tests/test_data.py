import gzip
import hashlib
import shutil
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from conftest import needs
from drawing import draw
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mnist_cnn
from mnist_cnn import InputError, Predictor
from mnist_cnn.data.checking import labelled
from mnist_cnn.data.mnist import FOLDER
from mnist_cnn.data.sources import load_data, read_arrays
from mnist_cnn.storage.training_data import all_data

FASHION = Path("/usr/share/datasets/fashion-mnist")
IMAGES = np.random.default_rng(0).integers(0, 256, (6, 28, 28), np.uint8)
LABELS = np.array([0, 1, 2, 0, 1, 2], np.uint8)
HEADER = ",".join(["label", *(f"pixel{i}" for i in range(784))])
ROWS = [",".join(map(str, [y, *x.ravel()])) for x, y in zip(IMAGES, LABELS, strict=True)]
CSV = "\n".join([HEADER, *ROWS, ""])
COLOURS = {"red": (220, 30, 30), "绿": (30, 200, 30), "$x^2$": (30, 30, 220)}
COLOURS |= {"0": (240, 240, 0), "a b": (0, 230, 230), "black": (20, 20, 20)}


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def assert_is_sample(path):
    (examples,) = read_arrays(path)
    assert np.array_equal(examples.images[..., 0], IMAGES)
    assert [examples.classes[label] for label in examples.labels] == list("012012")


def write_colours(folder, size=(64, 64), each=10):
    rng = np.random.default_rng(0)
    for name, colour in COLOURS.items():
        (folder / name).mkdir(parents=True)
        for clutter in (".DS_Store", "Thumbs.db"):
            (folder / name / clutter).write_bytes(b"clutter")
        for number in range(each):
            pixels = rng.normal(colour, 12, (size[1] + 9 * (number == 0), size[0], 3)).clip(0, 255)
            Image.fromarray(pixels.astype(np.uint8)).save(folder / name / f"{number}.jpg")


def test_the_bundled_files_are_the_original_mnist():
    sums = [
        hashlib.md5(gzip.decompress(f.read_bytes())).hexdigest()
        for f in sorted(FOLDER.glob("*.gz"))
    ]
    assert sums == [
        "2646ac647ad5339dbf082846283269ea",
        "27ae3e4e09519cfbb04c329615203637",
        "6bbc9ace898e44ae57da46a324031adb",
        "a25bea736e30d166cdddb491f175f624",
    ]


@pytest.mark.parametrize("joint", "-.")
@pytest.mark.parametrize(("ending", "pack"), [("", bytes), (".gz", gzip.compress)])
def test_idx_spellings(tmp_path, joint, ending, pack):
    (tmp_path / f"train-images{joint}idx3-ubyte{ending}").write_bytes(pack(idx(IMAGES)))
    (tmp_path / f"train-labels{joint}idx1-ubyte{ending}").write_bytes(pack(idx(LABELS)))
    assert_is_sample(tmp_path)
    assert not load_data(str(tmp_path)).digits  # never guessed from the names


@pytest.mark.parametrize(
    ("ending", "content", "cause"),
    [
        ("", idx(LABELS), "wrong magic number"),
        ("", idx(IMAGES)[:-1], "cut off"),
        ("", idx(IMAGES)[:9], "cut off"),
        (".gz", gzip.compress(idx(IMAGES))[:-50], "cut off"),
        ("", idx(IMAGES[:5]), "5 pictures but 6 labels"),
        ("", struct.pack(">4I", 0x803, 2**32 - 1, 28, 28), "over the limit"),
    ],
    ids=range(6),
)
def test_bad_idx(tmp_path, ending, content, cause):
    (tmp_path / f"train-images-idx3-ubyte{ending}").write_bytes(content)
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(idx(LABELS))
    with pytest.raises(InputError, match=f"train-images.*{cause}"):
        load_data(str(tmp_path))


GOOD_CSV = {
    "plain": CSV,
    "no header": "\n".join(ROWS),
    "spreadsheet": "\ufeff" + CSV.replace(",", ";").replace("\n", "\r\n"),
    "tabs": CSV.replace(",", "\t"),
    "title": "My digits, 2026" + "," * 783 + "\n\n" + CSV,
    "title, no header": "Digits\n" + "\n".join(ROWS),
    "blank rows": CSV.replace("\n", "\n\n" + "," * 784 + "\n"),
    "quoted": "\n".join('"' + row.replace(",", '","') + '"' for row in [HEADER, *ROWS]),
    "decimals": "\n".join(row.replace(",", ".0,") for row in ROWS),
    "label last": "\n".join(",".join(row.split(",", 1)[::-1]) for row in [HEADER, *ROWS]),
    "columns reversed": "\n".join(",".join(row.split(",")[::-1]) for row in [HEADER, *ROWS]),
    "row numbers": "\n".join([f",{HEADER}", *(f"{n},{row}" for n, row in enumerate(ROWS))]),
    "exponents": "\n".join(row.replace(",", "e+00,") for row in ROWS),
    "target last": "\n".join(
        ",".join(row.split(",", 1)[::-1]) for row in [HEADER.replace("label", "Target"), *ROWS]
    ),
    "label last, no header": "\n".join(",".join(row.split(",", 1)[::-1]) for row in ROWS),
    "pandas' index and numbers": "\n".join(
        [",".join(["", "y", *map(str, range(784))]), *(f"{n},{row}" for n, row in enumerate(ROWS))]
    ),
    "from 0 to 1, with decimal commas": "\n".join(
        ";".join(map(str, [y, *x.ravel() / 255])).replace(".", ",")
        for x, y in zip(IMAGES, LABELS, strict=True)
    ),
    "numbered header": "\n".join([",".join(map(str, range(785))), *ROWS]),
}
BAD_CSV = {
    "has no labels": "\n".join(row.split(",", 1)[1] for row in [HEADER, *ROWS]),
    "line 8: 3 values": CSV + "1,2,3\n",
    "line 1: 3 values": "1,2,3\n" + "\n".join(ROWS),
    "line 8: pixel 256": CSV + "1" + ",256" * 784,
    "line 8: pixel -1": CSV + "1" + ",-1" * 784,
    "line 8: pixel 0.5": CSV + "1" + ",0.5" * 784,
    "line 8: pixel nan": CSV + "1" + ",nan" * 784,
    "line 8: a pixel is not a number": CSV + "1" + ",x" * 784,
    "line 8: the label is empty": CSV + ",1" * 784,
    **{f"line 8: the label '{bad}'": CSV + bad + ",9" * 784 for bad in ("NaN", "n/a", "#DIV/0!")},
    "the first or the last column": "\n".join(f"{n},{'0,' * 783}{n + 1}" for n in range(5)),
    "'label' or 'class'": "\n".join([f"class,{HEADER}", *(f"1,{row}" for row in ROWS)]).replace(
        "class,label", "label,class"
    ),
    "no rows": "",
    "no rows of": HEADER,
    "not UTF-8": CSV.encode("utf-16-le").decode(),
}


@pytest.mark.parametrize("form", GOOD_CSV)
def test_csv_as_people_save_it(tmp_path, form):
    (tmp_path / "a.csv").write_bytes(GOOD_CSV[form].encode())
    assert_is_sample(tmp_path / "a.csv")


@pytest.mark.parametrize("cause", BAD_CSV)
def test_bad_csv(tmp_path, cause):
    (tmp_path / "a.csv").write_bytes(BAD_CSV[cause].encode())
    with pytest.raises(InputError, match=rf"a\.csv.*{cause}"):
        load_data(str(tmp_path / "a.csv"))


def test_npz(tmp_path):
    path = tmp_path / "a.npz"
    np.savez_compressed(path, x_train=IMAGES, y_train=LABELS)
    assert_is_sample(path)
    np.savez(path, x_train=IMAGES, y_train=LABELS, x_test=IMAGES[1:3], y_test=LABELS[1:3])
    assert load_data(str(path)).test.labels.tolist() == [1, 2]  # though class 0 is not among them
    np.savez(path, x_train=IMAGES.astype(object), y_train=LABELS)
    with pytest.raises(InputError, match="pickle"):
        load_data(str(path))
    np.savez(path, y_train=LABELS)
    with zipfile.ZipFile(path, "a") as archive, archive.open("x_train.npy", "w") as file:
        header = {"descr": "|u1", "fortran_order": False, "shape": (10**9, 28, 28)}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(InputError, match="over the limit"):
        load_data(str(path))


@given(st.lists(st.integers(2, 40), min_size=2, max_size=5), st.integers(0, 99))
def test_the_held_out_part_is_seeded_stratified_and_separate(counts, seed):
    images = np.arange(sum(counts), dtype=np.uint8).reshape(-1, 1, 1)
    examples = labelled(images, np.repeat(range(len(counts)), counts))
    train, test = examples.split(examples.held_out(0.2, seed))
    assert np.bincount(test.labels).tolist() == [max(1, round(n / 5)) for n in counts]
    assert sorted([*train.images.ravel(), *test.images.ravel()]) == list(range(sum(counts)))
    assert np.array_equal(test.images, examples.split(examples.held_out(0.2, seed))[1].images)


def test_colour_folders_from_training_to_prediction(cli, here):
    write_colours(here / "paints")
    (here / "paints/red/broken.png").write_bytes(b"no picture")
    result = cli("train", "--data=paints", "--model=lenet5_modern", "--steps=40", "paints/绿/0.jpg")
    for said in ("broken.png", "12 more are held out", "only resized, to 64x64 colour"):
        assert said in result.err
    assert "0.jpg: 绿 (" in result.out
    assert "comes with mnist-cnn" in cli("predict", "3.png").err

    model = "--checkpoint=checkpoints/lenet5_modern_data-paints"
    assert cli("train", "--restore", model, "--json").json[0]["test_accuracy"] == 1
    (score,) = cli("evaluate", model, "--data=paints", "--json", "--output=score.svg").json
    assert (score["count"], score["accuracy"], len(score["unreadable"])) == (
        12,
        1,
        0,
    )  # its test part
    assert "<!-- $x^2$ -->" in (here / "score.svg").read_text(encoding="utf-8")

    seen = Predictor(model.partition("=")[2]).predict("paints/red/0.jpg").digits[0].image
    data = load_data("paints")
    assert any(np.array_equal(seen, image) for image in [*data.train.images, *data.test.images])
    cli("train", "--data=paints", "--model=lenet5").refused("needs grey 28x28")


def test_folder_layouts_and_sizes(tmp_path):
    write_colours(tmp_path / "Train", size=(200, 100), each=3)
    write_colours(tmp_path / "test", size=(50, 50), each=1)
    data = load_data(str(tmp_path))
    assert (len(data.train), len(data.test), data.held_out) == (18, 6, "")
    assert data.test.shape == (32, 64, 3)
    assert load_data(str(tmp_path), image_size=20).train.shape == (10, 20, 3)
    (tmp_path / "Train/empty").mkdir()
    with pytest.raises(InputError, match="empty: this class has no pictures"):
        load_data(str(tmp_path))


def test_only_data_marked_as_digits_goes_through_ink_finding(tmp_path):
    for digit in "01":
        (tmp_path / digit).mkdir()
        for height in (30, 31):
            draw(digit, height).save(tmp_path / digit / f"{height}.png")
    plain, digits = load_data(str(tmp_path)).train, load_data(str(tmp_path), digits=True).train
    assert (plain.shape[2], plain.images[0, 0, 0, 0]) == (1, 255)
    assert (digits.shape, digits.images[0, 0, 0, 0]) == ((28, 28, 1), 0)


def test_fashion_mnist(cli):
    needs(FASHION.is_dir(), "Debian's dataset-fashion-mnist")
    result = cli(
        "train",
        f"--data={FASHION}",
        "--recipe=quick",
        "--filters=8",
        "--hidden=64",
        "--steps=200",
        "--json",
    )
    assert "only resized" in result.err
    assert result.json[0]["test_accuracy"] > 0.75


def test_training_pictures_never_become_the_test_part(here):
    write_colours(here / "paints", size=(8, 8))
    record = mnist_cnn.train(data="paints", model="softmax", steps=2).record
    before = all_data(record)
    before.train.files[0].unlink()
    before.test.files[0].unlink()
    shutil.copy(before.train.files[1], before.train.files[1].with_name("a copy.jpg"))
    before.train.files[2].rename(before.train.files[2].with_name("renamed.jpg"))
    assert list(all_data(record).test.files) == list(before.test.files[1:])


ARRAYS = {
    "flat": {"x_train": IMAGES.reshape(6, 784), "y_train": LABELS},
    "one-hot": {"train_images": IMAGES, "train_labels": np.eye(3)[LABELS]},
    "from 0 to 1": {"X": IMAGES / 255, "y": LABELS.astype(float)},
    "bytes, channels first": {"arr_0": IMAGES[:, None], "arr_1": LABELS.astype("S")},
}


@pytest.mark.parametrize("form", ARRAYS)
def test_arrays_as_people_save_them(tmp_path, form):
    np.savez(tmp_path / "a.npz", **ARRAYS[form])
    assert_is_sample(tmp_path / "a.npz")


def test_npz_test_parts_and_missing_labels(tmp_path):
    np.savez(
        path := tmp_path / "a.npz",
        x_train=IMAGES,
        y_train=LABELS,
        X_test=IMAGES[:2],
        Y_test=LABELS[:2],
    )
    assert len(read_arrays(path)[1]) == 2
    np.savez(path, x_train=IMAGES, y_train=LABELS, x_test=IMAGES)
    with pytest.raises(InputError, match="needs an array y_test"):
        read_arrays(path)
    np.savez(path, x_train=IMAGES, y_train=[0, 1, np.nan, 0, 1, 2])
    with pytest.raises(InputError, match="example 3: the label 'nan'"):
        read_arrays(path)


def test_emnist_is_put_upright_and_its_letters_named(tmp_path):
    for part in ("train", "test"):
        (tmp_path / f"emnist-letters-{part}-images-idx3-ubyte").write_bytes(
            idx(IMAGES.swapaxes(1, 2))
        )
        (tmp_path / f"emnist-letters-{part}-labels-idx1-ubyte").write_bytes(idx(LABELS + 1))
    data = load_data(str(tmp_path))
    assert (data.train.classes, len(data.test)) == (("A", "B", "C"), 6)
    assert np.array_equal(data.train.images[..., 0], IMAGES)


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda x: 255 - x, "inverted"),
        (lambda x: x.swapaxes(1, 2), "transposed"),
        (lambda x: np.rot90(x, 1, (1, 2)), "turned left"),
        (lambda x: np.roll(x, -3, axis=1) // 2 + 60, "centred"),
    ],
)
def test_digits_are_made_to_look_like_mnist(tmp_path, mnist, change, note):
    x, y = mnist.train.images[:200], mnist.train.labels[:200]
    np.savez(tmp_path / "a.npz", x_train=change(x), y_train=y, x_test=change(x), y_test=y)
    data = load_data(str(tmp_path / "a.npz"), digits=True)
    assert note in " ".join(data.notes)
    assert np.abs(data.train.images - x.astype(int)).mean() < (12 if note == "centred" else 1e-9)


def test_digits_under_the_wrong_labels_are_refused(tmp_path, mnist):
    np.savez(tmp_path / "a.npz", x=mnist.train.images[:300], y=(mnist.train.labels[:300] + 1) % 10)
    with pytest.raises(InputError, match="do not look like the digits of their labels"):
        load_data(str(tmp_path / "a.npz"), digits=True)


@pytest.mark.parametrize(
    "names", ["training_set test_set", "train valid", "zip/seg_train zip/seg_test"]
)
def test_split_folders_under_other_names(tmp_path, names):
    for each, name in zip((2, 1), names.split(), strict=True):
        write_colours(tmp_path / name, size=(8, 8), each=each)
    data = load_data(str(tmp_path))
    assert (len(data.train), len(data.test), set(data.train.classes)) == (12, 6, set(COLOURS))


def test_two_levels_of_folders_are_ambiguous(tmp_path):
    for name in ("alice", "bob"):
        write_colours(tmp_path / name, size=(8, 8), each=1)
    with pytest.raises(InputError, match=r"ambiguous.*alice, bob.*a b"):
        load_data(str(tmp_path))


def test_classes_from_file_names_and_from_a_labels_file(tmp_path):
    for folder in ("named/train", "named/test1", "listed"):
        (tmp_path / folder).mkdir(parents=True)
    for number, image in enumerate(IMAGES):
        picture, label = Image.fromarray(image), ["cat", "dog"][number % 2]
        for name in (f"named/train/{label}.{number}", f"listed/{number}"):
            picture.save(tmp_path / f"{name}.png")
        picture.rotate(90).save(tmp_path / f"named/test1/{number}.png")  # as Kaggle's: no labels
    rows = "".join(f"{n}.png,{['cat', 'dog'][n % 2]}\r\n" for n in range(6))
    (tmp_path / "listed/labels.csv").write_text(f"file,label\r\n{rows}", "utf-8-sig", newline="")
    for source in ("named", "listed", "listed/labels.csv"):
        data = load_data(str(tmp_path / source))
        assert (data.train.classes, len(data.train) + len(data.test)) == (("cat", "dog"), 6)
        for image, label in zip(data.train.images, data.train.labels, strict=True):
            assert any(np.array_equal(image[..., 0], one) for one in IMAGES[label::2])


def test_a_folder_named_like_a_part_is_never_a_class(tmp_path):
    write_colours(tmp_path, size=(8, 8), each=2)
    (tmp_path / "black").rename(tmp_path / "test1")
    with pytest.raises(InputError, match="named like a part"):
        load_data(str(tmp_path))


def test_files_as_unzipping_leaves_them(tmp_path):
    for name, array in (("train-images-idx3-ubyte", IMAGES), ("train-labels-idx1-ubyte", LABELS)):
        (tmp_path / "nested" / name).mkdir(parents=True)
        (tmp_path / "nested" / name / name).write_bytes(idx(array))
        (tmp_path / "packed").mkdir(exist_ok=True)
        (tmp_path / "packed" / name).write_bytes(gzip.compress(idx(array)))
        (tmp_path / "packed" / f"._{name}").write_bytes(b"macOS leaves these on a USB stick")
    assert_is_sample(tmp_path / "nested")
    assert_is_sample(tmp_path / "packed")
    np.savez(tmp_path / "a.npz", IMAGES, LABELS, IMAGES[:2], LABELS[:2])
    assert len(load_data(str(tmp_path / "a.npz")).test) == 2


@pytest.mark.parametrize("twin", ["Cat", "cat."])
def test_two_spellings_of_a_label_are_named(tmp_path, twin):
    np.savez(tmp_path / "a.npz", x=IMAGES, y=["cat", "dog", twin] * 2)
    with pytest.raises(InputError, match=f"'{twin}'"):
        load_data(str(tmp_path / "a.npz"))


def test_pixels_from_0_to_15_are_digits_too(tmp_path, mnist):
    x, y = mnist.train.images[:200], mnist.train.labels[:200]
    np.savez(tmp_path / "a.npz", x_train=x // 16, y_train=y, x_test=x // 16, y_test=y)
    data = load_data(str(tmp_path / "a.npz"), digits=True)
    assert np.abs(data.train.images - x.astype(int)).max() <= 16

import os
import subprocess
import sys

import numpy as np
import pytest

from ai_worker.nets.files import WeightsError, arrays_of, load_arrays, net_in, save_arrays
from ai_worker.nets.net import aligned, build_net, forward, matrices


def some_net(widths, outcomes=6):
    net = build_net(widths, outcomes)
    net.weights[:] = np.random.default_rng(1).normal(0, 0.2, len(net.weights)).astype(np.float16)
    return net


def some_inputs(rows, width):
    random = np.random.default_rng(2)
    values = random.normal(size=(rows, width)) * (random.random((rows, width)) < 0.2)
    return values.astype(np.float32)


def chances_of(net, inputs):
    chances = aligned(len(inputs), 8)
    forward(net, inputs, len(inputs), chances)
    return chances


@pytest.mark.parametrize("widths", [[16], [48, 112], [272, 384, 192, 64], [1024, 1024]])
@pytest.mark.parametrize("rows", [1, 6, 17])
def test_a_net_gives_what_plain_matrix_arithmetic_gives(widths, rows):
    net, inputs = some_net(widths, 5), some_inputs(rows, widths[0])
    signal = inputs.astype(float)
    for matrix in matrices(net):
        logits = signal @ matrix[:-1] + matrix[-1]
        signal = np.maximum(logits, 0)
    shares = np.exp(logits[:, :5] - logits[:, :5].max(axis=1, keepdims=True))
    expected = np.pad(shares / shares.sum(axis=1, keepdims=True), [(0, 0), (0, 3)])
    assert chances_of(net, inputs) == pytest.approx(expected, abs=2e-5)


def test_a_cpu_without_wide_vectors_gives_the_same_chances(tmp_path):
    net, inputs = some_net([48, 112, 32]), some_inputs(7, 48)
    save_arrays(tmp_path / "net", arrays_of({"net": net}))
    np.save(tmp_path / "inputs", inputs)
    script = (
        "import numpy as np, pathlib\n"
        "from ai_worker.nets import files, net\n"
        "arrays, chances = files.load_arrays(pathlib.Path('net')), net.aligned(7, 8)\n"
        "net.forward(files.net_in(arrays, 'net'), np.load('inputs.npy'), 7, chances)\n"
        "np.save('chances', chances)"
    )
    settings = {**os.environ, "NUMBA_CPU_NAME": "generic", "ROLLWRIGHT_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=settings, check=True)
    assert np.load(tmp_path / "chances.npy") == pytest.approx(chances_of(net, inputs), abs=1e-5)


def test_a_row_does_not_depend_on_its_neighbours():
    net, inputs = some_net([64, 64]), some_inputs(9, 64)
    alone = [chances_of(net, row[None])[0] for row in inputs]
    assert np.array_equal(chances_of(net, inputs), alone)


def test_rows_past_the_count_are_left_alone():
    chances = aligned(6, 8)
    forward(some_net([16]), some_inputs(6, 16), 2, chances)
    assert chances.sum(axis=1) == pytest.approx([1, 1, 0, 0, 0, 0])


@pytest.mark.parametrize(("widths", "outcomes"), [([20], 2), ([16, 2048], 2), ([16], 9)])
def test_a_shape_that_the_kernels_would_overrun_is_refused(widths, outcomes):
    with pytest.raises(ValueError, match="not"):
        build_net(widths, outcomes)


def test_saved_nets_come_back_the_same(tmp_path):
    net = some_net([32, 16], 3)
    save_arrays(tmp_path / "nets", arrays_of({"one": net}))
    loaded = net_in(load_arrays(tmp_path / "nets"), "one")
    assert np.array_equal(loaded.weights, net.weights)
    assert (loaded.widths.tolist(), loaded.outcomes) == ([32, 16, 16], 3)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda data: data[:-1], "checksum does not match"),
        (lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "checksum does not match"),
        (lambda data: b"", "damaged, or is not a file of"),
        (lambda data: b"version https://git-lfs" + data, "damaged, or is not a file of"),
    ],
)
def test_damaged_weights_are_refused_by_name(tmp_path, damage, complaint):
    path = tmp_path / "some.weights"
    save_arrays(path, arrays_of({"one": some_net([32])}))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(WeightsError, match=f"some.weights.*{complaint}"):
        load_arrays(path)


def test_missing_weights_are_refused_by_name(tmp_path):
    with pytest.raises(WeightsError, match=r"none\.weights: No such file"):
        load_arrays(tmp_path / "none.weights")

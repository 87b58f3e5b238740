import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from rollwright_core.ai.nets.files import WeightsError, arrays_of, load_arrays, net_in, save_arrays
from rollwright_core.ai.nets.layers import TILE, layer_of
from rollwright_core.ai.nets.net import aligned, build_net, matrices
from rollwright_core.ai.nets.quantised import MAX_INPUT, forward_quantised, quantise
from tests.support.nets import exact_chances

float_layer = layer_of(TILE)


def some_net(widths, outcomes=6, squared=False):
    net = build_net(widths, outcomes, squared=squared)
    net.weights[:] = np.random.default_rng(1).normal(0, 0.2, len(net.weights)).astype(np.float16)
    return net


def some_inputs(rows, width):
    random = np.random.default_rng(2)
    values = random.normal(size=(rows, width)) * (random.random((rows, width)) < 0.2)
    return values.astype(np.float32)


def quantised_chances_of(net, inputs):
    chances = aligned(len(inputs), 8)
    forward_quantised(net, inputs, len(inputs), chances)
    return chances


@numba.njit
def run_layer(inputs, rows, matrix, outputs):
    source, weights, target = inputs.ctypes.data, matrix.ctypes.data, outputs.ctypes.data
    width, units = inputs.shape[1], outputs.shape[1]
    float_layer(source, width, rows, width, weights, units, target, units, 0.0)


@pytest.mark.parametrize("widths", [[16, 16], [48, 112], [1024, 1024]])
@pytest.mark.parametrize("rows", [1, TILE - 1, TILE])
def test_a_float_layer_gives_what_plain_matrix_arithmetic_gives(widths, rows):
    matrix, inputs = matrices(some_net(widths))[0], some_inputs(TILE, widths[0])
    outputs = aligned(TILE, widths[1])
    run_layer(inputs, rows, matrix, outputs)
    expected = np.maximum(inputs.astype(float) @ matrix[:-1] + matrix[-1], 0)
    assert outputs[:rows] == pytest.approx(expected[:rows], abs=5e-5)
    assert not outputs[rows:].any()


@pytest.mark.parametrize("widths", [[16], [48, 112], [272, 208, 112, 16], [1024, 1024]])
@pytest.mark.parametrize("squared", [False, True])
def test_a_quantised_net_gives_nearly_the_same_chances(widths, squared):
    net, inputs = some_net(widths, 5, squared), some_inputs(200, widths[0])
    for matrix in matrices(net):
        matrix *= 8 / len(matrix) ** 0.5
    chances = quantised_chances_of(quantise(net, inputs[:50]), inputs)
    gaps = abs(chances - exact_chances(net, inputs))
    assert gaps.mean() < 0.0005
    assert gaps.max() < 0.02
    assert chances.std(axis=0).max() > 0.05


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("weight", [0.001, 1, 100])
def test_no_weights_and_no_inputs_overflow_a_quantised_net(weight, squared):
    # Every sum is as large as it can be, and far beyond the samples'. One that wrapped would lose.
    net = build_net([1024, 1024, 64], 2, squared=squared)
    first, second, last = matrices(net)
    first[:-1], second[:-1], last[:-1, 0] = -weight, weight, 1 / weight
    samples = np.full((1, 1024), -0.01, np.float32)
    inputs = np.full((2, 1024), [[MAX_INPUT], [-MAX_INPUT]], np.float32)
    off, on = quantised_chances_of(quantise(net, samples), inputs)[:, 0]
    assert (off, on) == pytest.approx((0.5, 1))


def test_a_net_of_zeros_can_be_quantised():
    inputs = some_inputs(3, 32)
    chances = quantised_chances_of(quantise(build_net([32, 16], 4), inputs), inputs)
    assert chances[:, :4] == pytest.approx(0.25)


def test_a_cpu_without_wide_vectors_gives_the_same_chances(tmp_path):
    net, inputs = some_net([48, 112, 32], squared=True), some_inputs(7, 48)
    save_arrays(tmp_path / "net", arrays_of({"net": net}))
    np.save(tmp_path / "inputs", inputs)
    script = (
        "import numpy as np, pathlib\n"
        "from rollwright_core.ai.nets import files, net, quantised\n"
        "loaded = files.net_in(files.load_arrays(pathlib.Path('net')), 'net')\n"
        "inputs, chances = np.load('inputs.npy'), net.aligned(7, 8)\n"
        "quantised.forward_quantised(quantised.quantise(loaded, inputs), inputs, 7, chances)\n"
        "np.save('chances', chances)"
    )
    settings = {**os.environ, "NUMBA_CPU_NAME": "generic", "ROLLWRIGHT_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=settings, check=True)
    quantised = np.load(tmp_path / "chances.npy")
    assert quantised == pytest.approx(quantised_chances_of(quantise(net, inputs), inputs), abs=1e-6)


def test_a_row_does_not_depend_on_its_neighbours():
    net, inputs = some_net([64, 64]), some_inputs(9, 64)
    quantised = quantise(net, inputs)
    alone = [quantised_chances_of(quantised, row[None])[0] for row in inputs]
    assert np.array_equal(quantised_chances_of(quantised, inputs), alone)


def test_rows_past_the_count_are_left_alone():
    net, inputs = some_net([16]), some_inputs(6, 16)
    chances = aligned(6, 8)
    forward_quantised(quantise(net, inputs), inputs, 2, chances)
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

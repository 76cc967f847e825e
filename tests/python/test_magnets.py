"""Fields that vary: their values, their files, and the orbits in them. inputs/validation has the mirror."""

import h5py
import numpy as np
import openpmd_api
import pytest
from outputs import columns

MU0 = 1.25663706127e-6
BOX = """
grid: {cells: [8, 10, 12], size: [0.08, 0.1, 0.12], origin: [-0.04, -0.05, 0]}
walls: {x: {particles: reflect}, y: {particles: reflect}, z: {particles: reflect}}
time: {dt: 2.0e-9, steps: 60}
species:
  e: {charge: -1, mass: 1, density: 1.0e+13, temperature: 5, particles_per_cell: 16}
  i: {charge: 1, mass: 100, density: 1.0e+13, temperature: 5, particles_per_cell: 5}
solver: {tolerance: 1.0e-12}
output: {history_every: 10, fields_every: 60}
"""
COIL = "{coil: {center: [0, 0, -0.03], axis: [0, 0, 2], radius: 0.09, current: 200}}"


def biot_savart(places):
    angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    ring = np.stack([0.09 * np.cos(angles), 0.09 * np.sin(angles), np.full(200, -0.03)], axis=-1)
    apart = places[..., None, :] - ring
    pieces = np.cross(np.cross([0, 0, 2 * np.pi / 200], ring), apart)
    return MU0 * 200 / (4 * np.pi) * (pieces / np.linalg.norm(apart, axis=-1, keepdims=True) ** 3).sum(axis=-2)


def nodes(*axes):
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)


NODES = nodes(np.linspace(-0.04, 0.04, 9), np.linspace(-0.05, 0.05, 11), np.linspace(0, 0.12, 13))


def field_of(program, part, output="out"):
    program.deck.write_text(BOX)
    program.run(output, f"magnetic_field=[{part}]")
    with h5py.File(max((program.directory / output).rglob("*60.h5"))) as file:
        return np.stack([file[f"data/60/meshes/B/{axis}"][...] for axis in "xyz"], axis=-1)


def write_field(path, components, labels, spacing, offset, geometry=openpmd_api.Geometry.cartesian):
    """In gauss and millimetres."""
    series = openpmd_api.Series(str(path), openpmd_api.Access.create)
    mesh = series.iterations[0].meshes["B"]
    mesh.geometry, mesh.axis_labels, mesh.grid_unit_SI = geometry, list(labels), 1e-3
    mesh.grid_spacing, mesh.grid_global_offset = spacing, offset
    for name, teslas in components.items():
        values = np.ascontiguousarray(1e4 * teslas)
        mesh[name].reset_dataset(openpmd_api.Dataset(values.dtype, values.shape))
        mesh[name].unit_SI, mesh[name].position = 1e-4, [0] * len(labels)
        mesh[name].store_chunk(values)
        series.flush()
    series.close()


def test_a_coil_a_dipole_and_a_uniform_field_add_up(program):
    moment, apart = np.array([0.3, 0, 0.4]), NODES - [0.1, 0.02, 0.07]
    r = np.linalg.norm(apart, axis=-1, keepdims=True)
    dipole = MU0 / (4 * np.pi) * (3 * apart * (apart @ moment)[..., None] / r**5 - moment / r**3)
    parts = f"{COIL}, [0, 1.0e-4, 0], {{dipole: {{center: [0.1, 0.02, 0.07], moment: [0.3, 0, 0.4]}}}}"
    np.testing.assert_allclose(field_of(program, parts), biot_savart(NODES) + dipole + [0, 1e-4, 0], atol=1e-9)


def test_a_closed_box_keeps_its_energy(program):
    field_of(program, COIL)
    energy = columns(program)["total_energy"]
    assert abs(energy / energy[0] - 1).max() < 1e-11


def test_a_file_with_its_own_units_and_order_of_axes_gives_the_coil(program):
    field = biot_savart(nodes(*(np.arange(-0.05, top, 0.005) for top in (0.051, 0.051, 0.131))))
    write_field(program.directory / "b.h5", dict(zip("xyz", field.T, strict=True)), "zyx", [5, 5, 5], [-50, -50, -50])
    np.testing.assert_allclose(field_of(program, "{file: b.h5}"), biot_savart(NODES), atol=1e-9)


def test_a_file_in_r_and_z_gives_the_coil(program):
    field = biot_savart(nodes(np.arange(0, 0.0701, 0.001), [0], np.arange(0, 0.1201, 0.002))).transpose(3, 1, 0, 2)
    write_field(
        program.directory / "b.h5",
        dict(zip("rtz", field, strict=True)),
        "rz",
        [1, 2],
        [0, 0],
        openpmd_api.Geometry.thetaMode,
    )
    np.testing.assert_allclose(field_of(program, "{file: b.h5}"), biot_savart(NODES), atol=1e-6)


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("{file: small.h5}", "reaches from 0 to 0.01 along x, and the box from -0.04 to 0.04"),
        ("{file: small.h5, record: H}", "has no mesh 'H', only [B]"),
        ("{file: deck.yaml}", "is not a whole HDF5 file"),
        ("{dipole: {center: [0, 0, 0.055], moment: [0, 0, 1]}}", "in the strongest field"),
    ],
)
def test_a_field_that_cannot_be_used_is_refused(program, part, words):
    write_field(program.directory / "small.h5", dict.fromkeys("xyz", np.zeros((3, 3, 3))), "xyz", [5] * 3, [0] * 3)
    program.deck.write_text(BOX)
    assert words in program.run("out", f"magnetic_field=[{part}]", status=1)


def test_a_gradient_drives_a_drift(program):
    """B = 2 (1 + x/100), so a Maxwellian at x = 0 drifts at kT ∇B/(q B²)."""
    x = np.linspace(-20, 20, 5)[:, None, None] * np.ones((5, 1, 1))
    debye, tesla = 7.43394e-6, 0.320753  # a normalized deck's units
    field = {"x": 0 * x, "y": 0 * x, "z": 2 * tesla * (1 + x / 100)}
    write_field(program.directory / "b.h5", field, "xyz", [1e4 * debye] * 3, [-2e4 * debye, 0, 0])
    program.deck.write_text("""
units: normalized
grid: {cells: [32, 1, 1], size: [32, 1, 1], origin: [-16, 0, 0]}
walls: {x: {particles: reflect}}
time: {dt: 0.2, steps: 600}
magnetic_field: [{file: b.h5}]
species: {p: {charge: 1, mass: 1, density: 1.0e-9, temperature: 1, particles_per_cell: 4000, profile: "abs(x) < 2"}}
output: {moments: true}
""")
    program.run("out")
    assert np.average(columns(program)["p.drift_y"], weights=np.hanning(601)) == pytest.approx(0.005, rel=0.03)
    program.run("crossed", "electric_field=[0, 0.02, 0]", "time.steps=200")
    drift = columns(program, "crossed")["p.drift_x"]
    assert np.average(drift, weights=np.hanning(201)) == pytest.approx(0.01, rel=0.03)

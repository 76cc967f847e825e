"""Pictures of a run's openPMD files. Each is None where no file has what it needs."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LogNorm, Normalize
from matplotlib.figure import Figure

from tuisku.drawing import literal, panels
from tuisku.series import AXES, Plane, Series
from tuisku.units import SI, Unit, Units


def draw_conductors(panel: Axes, series: Series, step: int, plane: Plane, length: Unit) -> None:
    for surface in series.surfaces(step):
        x = {axis: series.particles(step, surface, "position", axis) for axis in AXES}
        near = np.abs(x[plane.normal] - plane.position) <= 0.75 * plane.thickness
        if min(plane.values.shape) > 1:
            u, v = (x[axis][near] / length.in_si for axis in plane.axes)
            panel.scatter(u, v, s=9, c="black", edgecolors="white", linewidths=0.3)
        else:
            for position in x[plane.axes[int(np.argmax(plane.values.shape))]][near]:
                panel.axvline(position / length.in_si, color="black")


def draw_dielectrics(panel: Axes, plane: Plane, length: Unit) -> None:
    """Outlines them in a plane of the permittivity."""
    if min(plane.values.shape) > 1 and np.ptp(plane.values) > 0:
        u, v = (positions / length.in_si for positions in plane.coordinates)
        panel.contour(u, v, plane.values.T, [(1 + plane.values.max()) / 2], colors="gray", linestyles="dashed")


def draw_plane(figure: Figure, panel: Axes, plane: Plane, name: str, unit: Unit, length: Unit, signed: bool) -> None:
    values, label = plane.values / unit.in_si, f"{name} ({unit.name})"
    coordinates = [positions / length.in_si for positions in plane.coordinates]
    axes = [f"{axis} ({length.name})" for axis in plane.axes]
    if min(values.shape) == 1:
        along = int(np.argmax(values.shape))
        panel.plot(coordinates[along], values.ravel())
        panel.set(xlabel=axes[along], ylabel=label)
        return
    norm = CenteredNorm() if signed else Normalize(vmin=0)
    image = panel.pcolormesh(*coordinates, values.T, cmap="RdBu_r" if signed else "viridis", norm=norm)
    figure.colorbar(image, ax=panel, shrink=0.85)
    width, height = (np.ptp(positions) for positions in coordinates)
    panel.set(title=label, xlabel=axes[0], ylabel=axes[1])
    panel.set_aspect("equal" if 0.25 <= width / height <= 4 else "auto")
    panel.locator_params(nbins=5)


def first_conductor_centre(series: Series, step: int, normal: str) -> float | None:
    surfaces = list(series.surfaces(step))
    return float(np.median(series.particles(step, surfaces[0], "position", normal))) if surfaces else None


def moment(series: Series, step: int, units: Units) -> str:
    return f"Step {step}, at {series.time(step) / units.time.in_si:.3g} {units.time.name}"


def slices(
    series: Series, steps: list[int], normal: str | None, position: float | None, mean: bool, units: Units = SI
) -> Figure | None:
    """The potential and the densities at the latest of the steps that has them, or their means up to it."""
    step = next((step for step in reversed(steps) if "phi" in series.meshes(step)), None)
    if step is None:
        return None
    densities = [mesh for mesh in series.meshes(step) if mesh.endswith("_density")]
    labels = {mesh: literal(series.attribute(step, mesh, "deckName")) for mesh in densities}
    labels = {"phi": "potential", **labels}
    if mean:
        labels = {
            f"{m}_average": text
            for m, text in labels.items()
            if series.attribute(step, f"{m}_average", "averagedSteps")
        }
        if not labels:
            return None
    normal = series.plane(step, "phi", normal).normal
    if position is None:
        position = first_conductor_centre(series, step, normal)

    figure, axes = panels(len(labels), height=4)
    for panel, (mesh, label) in zip(axes, labels.items(), strict=True):
        plane = series.plane(step, mesh, normal, position)
        signed = mesh in ("phi", "phi_average")
        draw_plane(figure, panel, plane, label, units.potential if signed else units.density, units.length, signed)
        draw_conductors(panel, series, step, plane, units.length)
        if "permittivity" in series.meshes(step):
            draw_dielectrics(panel, series.plane(step, "permittivity", normal, position), units.length)
    when = moment(series, step, units)
    if mean:
        when = f"Mean of steps {series.attribute(step, 'phi_average', 'averagedFromStep'):.0f} to {step}"
    where = f", at {normal} = {plane.position / units.length.in_si:.3g} {units.length.name}"
    figure.suptitle(when + (where if np.isfinite(plane.thickness) else ""))
    return figure


def phase_space(series: Series, steps: list[int], axis: str | None, units: Units = SI) -> Figure | None:
    """Position against velocity, along the axis that the particles spread over most unless one is given."""
    step = next((step for step in reversed(steps) if series.species(step)), None)
    if step is None:
        return None
    species = {
        key: name for key, name in series.species(step).items() if len(series.particles(step, key, "mass", most=1))
    }
    if not species:
        return None
    figure, axes = panels(len(species))
    for panel, (key, name) in zip(axes, species.items(), strict=True):
        along = axis or max(AXES, key=lambda a: float(f"{np.ptp(series.particles(step, key, 'position', a)):.1e}"))
        x = series.particles(step, key, "position", along)
        v = series.particles(step, key, "momentum", along) / series.particles(step, key, "mass", most=1)[0]
        bins = int(np.clip(np.sqrt(len(x) / 10), 20, 150))
        *_, image = panel.hist2d(
            x / units.length.in_si, v / units.velocity.in_si, bins=bins, norm=LogNorm(), cmap="magma_r"
        )
        figure.colorbar(image, ax=panel, label="macro-particles")
        panel.set(
            title=literal(name),
            xlabel=f"{along} ({units.length.name})",
            ylabel=f"velocity along {along} ({units.velocity.name})",
        )
    figure.suptitle(moment(series, step, units))
    return figure

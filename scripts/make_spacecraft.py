#!/usr/bin/env python3
"""Writes inputs/spacecraft.stl, in millimetres: a six-sided body along x, and two thin panels that face the flow."""

import math
from collections.abc import Iterator
from pathlib import Path

Point = tuple[float, float, float]
Triangle = tuple[Point, Point, Point]


def prism(outline: list[tuple[float, float]], front: float, back: float) -> Iterator[Triangle]:
    """A closed prism along x, over a convex outline that runs anticlockwise in y and z."""
    near = [(front, y, z) for y, z in outline]
    far = [(back, y, z) for y, z in outline]
    for n in range(len(outline)):
        yield near[n - 1], near[n], far[n]
        yield near[n - 1], far[n], far[n - 1]
        if n >= 2:
            yield near[0], near[n], near[n - 1]
            yield far[0], far[n - 1], far[n]


def plate(left: float, right: float, half_height: float) -> Iterator[Triangle]:
    return prism([(left, -half_height), (right, -half_height), (right, half_height), (left, half_height)], -10, 10)


def facet(triangle: Triangle) -> str:
    a, b, c = triangle
    normal = [(b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]) for i, j in ((1, 2), (2, 0), (0, 1))]
    direction = " ".join(f"{part / math.hypot(*normal):.6f}" for part in normal)
    corners = "".join(f"    vertex {x:.3f} {y:.3f} {z:.3f}\n" for x, y, z in triangle)
    return f"facet normal {direction}\n  outer loop\n{corners}  endloop\nendfacet\n"


def main() -> None:
    hexagon = [(300 * math.cos(n * math.pi / 3), 300 * math.sin(n * math.pi / 3)) for n in range(6)]
    triangles = [*prism(hexagon, -300, 300), *plate(320, 1050, 300), *plate(-1050, -320, 300)]
    text = "solid spacecraft\n" + "".join(map(facet, triangles)) + "endsolid spacecraft\n"
    (Path(__file__).resolve().parents[1] / "inputs" / "spacecraft.stl").write_text(text)


if __name__ == "__main__":
    main()

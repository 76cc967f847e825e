// What a rank needs of the others' nodes, as boxes. Exchanges are built from these, and a plan counts them.
#pragma once

#include <functional>
#include <vector>

#include "kernels/grid/block.hpp"

namespace tuisku {

/// Says that element `local` of an array on this rank is a copy of element `remote` of an array on `rank`.
struct Link {
  int local, rank, remote;
};

/// Nodes that `rank` holds in an array laid out by `remote`, where their indices are `shift` higher.
struct Piece {
  int rank;
  Box nodes;
  Int3 shift;
  Layout remote;
};

/// For an array of this rank that is laid out by `layout`.
std::vector<Link> links_of(const std::vector<Piece>& pieces, const Layout& layout);

/// The indices low ≤ i < high.
struct Span {
  int low, high;
};
/// A grid of boxes, by their spans along each axis. They may overlap, but their ends never fall.
using Spans = std::array<std::vector<Span>, 3>;

Box box_at(const Spans& spans, const Int3& at);

/// Calls visit(at, nodes, shift) for each box of the grid that has some of `wanted`, also round periodic axes.
void for_each_overlap(const Mesh& mesh, const Spans& spans, const Box& wanted,
                      const std::function<void(const Int3&, const Box&, const Int3&)>& visit);

constexpr std::int64_t floor_div(std::int64_t a, std::int64_t b) { return a / b - std::int64_t(a % b < 0); }

}  // namespace tuisku

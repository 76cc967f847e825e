#include "src/comm/pieces.hpp"

namespace tuisku {
namespace {

struct AxisOverlap {
  int at;
  Span nodes;
  int shift;
};

/// `period` is zero along an axis with walls.
std::vector<AxisOverlap> overlaps_along(const std::vector<Span>& spans, Span wanted, int period) {
  const int first = period > 0 ? int(floor_div(spans.front().low - wanted.high, period)) : 0,
            last = period > 0 ? int(floor_div(spans.back().high - wanted.low, period)) : 0;
  std::vector<AxisOverlap> found;
  for (int shift = first * period, turn = first; turn <= last; ++turn, shift += period) {
    auto span = std::partition_point(spans.begin(), spans.end(), [&](Span s) { return s.high <= wanted.low + shift; });
    for (; span != spans.end() && span->low < wanted.high + shift; ++span) {
      const Span nodes{std::max(wanted.low, span->low - shift), std::min(wanted.high, span->high - shift)};
      if (nodes.low < nodes.high) found.push_back({int(span - spans.begin()), nodes, shift});
    }
  }
  return found;
}

}  // namespace

std::vector<Link> links_of(const std::vector<Piece>& pieces, const Layout& layout) {
  std::vector<Link> links;
  for (const Piece& piece : pieces)
    for_each_index(piece.nodes, [&](const Int3& node) {
      links.push_back({layout(node), piece.rank, piece.remote(node + piece.shift)});
    });
  return links;
}

Box box_at(const Spans& spans, const Int3& at) {
  return {{spans[0][at[0]].low, spans[1][at[1]].low, spans[2][at[2]].low},
          {spans[0][at[0]].high, spans[1][at[1]].high, spans[2][at[2]].high}};
}

void for_each_overlap(const Mesh& mesh, const Spans& spans, const Box& wanted,
                      const std::function<void(const Int3&, const Box&, const Int3&)>& visit) {
  std::array<std::vector<AxisOverlap>, 3> along;
  for (int a = 0; a < 3; ++a)
    along[a] = overlaps_along(spans[a], {wanted.low[a], wanted.high[a]}, mesh.periodic(a) ? mesh.cells[a] : 0);
  for (const AxisOverlap& z : along[2])
    for (const AxisOverlap& y : along[1])
      for (const AxisOverlap& x : along[0])
        visit({x.at, y.at, z.at}, {{x.nodes.low, y.nodes.low, z.nodes.low}, {x.nodes.high, y.nodes.high, z.nodes.high}},
              {x.shift, y.shift, z.shift});
}

}  // namespace tuisku

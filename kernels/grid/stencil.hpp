// The 27-point operators: the Laplacian, and the plasma's response.
#pragma once

#include "kernels/grid/region.hpp"

namespace tuisku {

/// A rank's share of M, from its own cells: one array per neighbour. Rows sum to zero, so the diagonal is not
/// stored, and a symmetric M keeps only the 13 neighbours that follow a node in memory.
struct Response {
  Array<double> entries;
  Array<double> strength;  ///< Σ q²/m in each cell
  bool symmetric = true;

  static constexpr int forward_neighbours = 13;
  static constexpr int slots(bool symmetric) { return symmetric ? forward_neighbours : 2 * forward_neighbours; }
  /// Steps are numbered with x running fastest: first those that lead forward, then their opposites.
  static constexpr int slot_of(const Int3& step) {
    const int n = step[0] + 3 * step[1] + 9 * step[2];
    return n > 0 ? n - 1 : forward_neighbours - n - 1;
  }
};

/// y = (L + weight · M + D) x on a region of the touched nodes, from this rank's cells. The others' `permittivity` is
/// zero. D is diagonal, and may be empty. 24 bytes a node without M, 128 with it, and 232 if it is not symmetric; D
/// adds 8.
void apply_operator(const Block& block, const Region& region, const Array<double>& permittivity,
                    const Response* response, double weight, const Array<double>& x, const Array<double>& y,
                    const Array<double>& screening = {});

/// L + weight · M in single precision, stored as M is.
struct RoundedOperator {
  Array<float> entries;  ///< allocated when it is first formed
  bool symmetric = true;
};

/// From this rank's cells. 164 bytes a node, and 320 if M is not symmetric.
void round_operator(const Block& block, const Array<double>& permittivity, const Response& response, double weight,
                    RoundedOperator& rounded);

/// y = scale · (A + D) x on a region of the touched nodes. 64 bytes a node, and 116 if A is not symmetric.
void apply_rounded(const Block& block, const Region& region, const RoundedOperator& rounded, double scale,
                   const Array<float>& x, const Array<double>& y, const Array<double>& screening = {});

/// y = base + weight · M x on the touched nodes. The bytes of `apply_operator`.
void apply_response(const Block& block, const Array<double>& base, const Response& response, double weight,
                    const Array<double>& x, const Array<double>& y);

/// The diagonal of L + weight · M on the touched nodes, from this rank's cells.
void operator_diagonal(const Block& block, const Array<double>& permittivity, const Response* response, double weight,
                       const Array<double>& diagonal);

/// x += weight · (b − product) / (diagonal + D) where the diagonal is not zero: a Jacobi sweep, given the operator's
/// product with x.
void relax(double weight, const Array<double>& diagonal, const Array<double>& screening, const Array<double>& b,
           const Array<double>& product, const Array<float>& x);

/// x = b / diagonal where the diagonal is not zero, and zero elsewhere. 24 bytes a node.
void divide(const Array<double>& b, const Array<double>& diagonal, const Array<double>& x);

/// Gives each touched node an eighth of the value in each of this rank's cells around it.
void cells_to_nodes(const Block& block, const Array<double>& in_cells, const Array<double>& at_nodes);

}  // namespace tuisku

#include "src/sim/planning/sizing.hpp"

#include "src/base/failure.hpp"
#include "src/sim/planning/estimate.hpp"

namespace tuisku {
namespace {

class Growth {
 public:
  Growth(const Deck& deck, const Bodies& bodies, const Sizing& sizing)
      : deck_(deck),
        problem_(make_problem(deck)),
        unit_cell_(problem_.lattice.unit_cell(problem_.mesh)),
        bodies_(bodies),
        ranks_(sizing.ranks) {
    const auto cube_of = [&](int count) {
      Int3 room{};
      for (int a = 0; a < 3; ++a) room[a] = unit_cell_.flat(a) ? 1 : count;
      return choose_parts(room, count);
    };
    if (sizing.weak) blocks_ = deck.parallel.ranks ? *deck.parallel.ranks : cube_of(ranks_);
    Real3 times = to_real(cube_of(deck.growth.factor)) * to_real(blocks_.value_or(Int3{1, 1, 1}));
    if (sizing.as_cube) {
      const double edge = std::cbrt(times[0] * times[1] * times[2]);
      for (int a = 0; a < 3; ++a) times[a] = std::round(edge * unit_cell_.cells[a]) / unit_cell_.cells[a];
    }
    const bool repeats = problem_.lattice.copies() > 1 || deck.growth.repeats_conductors;
    (repeats ? more_copies_ : longer_unit_cell_) = times;
  }

  /// With `edge` times the cells along each axis, before the ranks multiply them.
  [[nodiscard]] SizedDeck at(double edge) const {
    if (!within_limit(edge))
      throw Failure(Status::error, "the grown deck would have more than a million cells along an axis, the limit");
    const Real3 ratio = unit_cell_ratio(edge), size = problem_.units.length * unit_cell_.size();
    const int surface_dimensions = unit_cell_.dimensions() - 1;
    const double wanted =
        surface_dimensions > 0 ? std::pow(ratio[0] * ratio[1] * ratio[2], 0.5 / surface_dimensions) : 1;
    const double scale = scale_that_fits(wanted, ratio), copies = more_copies_[0] * more_copies_[1] * more_copies_[2];
    GrownDeck grown =
        grow(deck_,
             {ratio * more_copies_, more_copies_, problem_.origin + 0.5 * size, problem_.origin + 0.5 * (ratio * size),
              scale, copies * std::pow(scale, surface_dimensions), copies * std::pow(scale, surface_dimensions - 1)});
    const Int3 parts = blocks_ ? *blocks_ : parts_for(grown.deck, ranks_);
    return {std::move(grown), parts, scale, scale < wanted};
  }

  [[nodiscard]] bool within_limit(double edge) const {
    const Real3 cells = unit_cell_ratio(edge) * more_copies_ * to_real(problem_.mesh.cells);
    return *std::max_element(cells.begin(), cells.end()) <= most_cells;
  }

  /// With the default tuning and without the surfaces, so that neither tuning nor the rank count changes a rank's size.
  [[nodiscard]] double bytes_at(double edge) const {
    const SizedDeck sized = at(edge);
    const double points = double(bodies_.points()) * std::pow(sized.body_scale, unit_cell_.dimensions() - 1);
    const Problem problem = make_problem(sized.deck);
    return estimate_memory(problem, Partition::even(problem.mesh, sized.parts), std::int64_t(points), ranks_).total();
  }

 private:
  /// Along a perturbation it is whole, which keeps the wavelength.
  [[nodiscard]] Real3 unit_cell_ratio(double edge) const {
    Real3 ratio{1, 1, 1};
    for (int a = 0; a < 3; ++a) {
      const double cells = unit_cell_.cells[a];
      const bool waves = std::any_of(problem_.species.begin(), problem_.species.end(),
                                     [&](const SpeciesSetup& s) { return s.population.mode[a] != 0; });
      if (!unit_cell_.flat(a))
        ratio[a] =
            waves ? std::max(1.0, std::round(edge)) : std::max(std::min(cells, 2.0), std::round(edge * cells)) / cells;
    }
    return ratio * longer_unit_cell_;
  }

  /// Conductors may grow until they span four fifths of the unit cell, or as much of it as they did. Those that reach a
  /// face must still reach it.
  [[nodiscard]] double scale_that_fits(double wanted, const Real3& ratio) const {
    double largest = never, least = 0;
    for (int a = 0; a < 3 && !bodies_.set.names.empty(); ++a) {
      if (unit_cell_.flat(a)) continue;
      const double half = unit_cell_.size()[a] / 2,
                   reach = std::max(half - bodies_.extent().low[a], bodies_.extent().high[a] - half);
      largest = std::min(largest, ratio[a] * std::max(1.0, 0.8 * half / reach));
      if (reach > half * (1 - 1e-9)) least = std::max(least, ratio[a]);
    }
    if (least > largest * (1 + 1e-9))
      throw Failure(Status::error,
                    "a conductor reaches a face of the box, and cannot keep to it while the axes grow unequally; use a "
                    "cube of ranks, or parallel.ranks with 1 along that axis");
    return std::min(std::max(wanted, least), largest);
  }

  const Deck& deck_;
  Problem problem_;
  Mesh unit_cell_;
  const Bodies& bodies_;
  int ranks_;
  std::optional<Int3> blocks_;  ///< in weak scaling, each with the same share
  Real3 longer_unit_cell_{1, 1, 1}, more_copies_{1, 1, 1};
};

}  // namespace

Int3 parts_for(const Settings& deck, int ranks) {
  return deck.parallel.ranks ? *deck.parallel.ranks : choose_parts(deck.grid.cells, ranks);
}

SizedDeck resize(const Deck& deck, const Bodies& bodies, const Sizing& sizing) {
  if (deck.magnets.any() || !deck.dielectrics.empty() || deck.has_sources() || deck.has_profiles())
    throw Failure(Status::error,
                  "a deck with magnets, dielectrics, sources or profiles cannot be grown, since they would stay "
                  "behind; set grid.cells for its size");
  const Growth growth(deck, bodies, sizing);
  if (sizing.bytes_per_rank == 0) return growth.at(1);
  const auto fits = [&](double edge) {
    return growth.within_limit(edge) && growth.bytes_at(edge) <= sizing.bytes_per_rank;
  };
  double low = 1 / most_cells, high = low;
  if (growth.bytes_at(low) > sizing.bytes_per_rank)
    throw Failure(Status::error, "--memory is too small for this deck at any size");
  if (make_problem(deck).mesh.dimensions() == 0)
    throw Failure(Status::error, "--memory cannot grow a deck of one periodic cell");
  for (high *= 1.25; fits(high); high *= 1.25) low = high;
  for (int round = 0; round < 20; ++round) {
    const double middle = (low + high) / 2;
    (fits(middle) ? low : high) = middle;
  }
  return growth.at(low);
}

}  // namespace tuisku

#include "src/deck/data/profile.hpp"

#include <fmt/ranges.h>
#include <muParser.h>

#include <regex>

namespace tuisku {
namespace {

constexpr double most_profile = 1e6;

bool is_density(double value) { return value >= 0 && value <= most_profile; }

}  // namespace

struct Profile::Parser {
  mu::Parser formula;
  Real3 x{};
};

template <class Visit>
void Profile::sample(const Box& cells, double samples, Visit visit) const {
  Int3 taken = cells.extent();
  while (double(taken[0]) * taken[1] * taken[2] > samples) {
    int& most = *std::max_element(taken.begin(), taken.end());
    most = most * 3 / 4;
  }
  for_each_index({{}, taken}, [&](const Int3& n) {
    const Real3 half{0.5, 0.5, 0.5};
    visit(to_real(cells.low + cell_of((to_real(n) + half) * to_real(cells.extent()) / to_real(taken))) + half);
  });
}

Profile::Profile(const std::string& formula, const Real3& origin, const Real3& size, const Int3& cells)
    : parser_(std::make_unique<Parser>()), origin_(origin), edges_(size / to_real(cells)) {
  constexpr std::size_t longest = 4000;
  if (formula.size() > longest) throw std::invalid_argument(fmt::format("is over {} characters, the limit", longest));
  if (std::smatch found; std::regex_search(formula, found, std::regex("(^|[^<>=!])=($|[^=])")))
    throw std::invalid_argument(fmt::format(
        "has '=' at character {}; give only the right-hand side, and compare with '=='", found.position(2)));
  try {
    for (int a = 0; a < 3; ++a) parser_->formula.DefineVar(std::string(1, "xyz"[a]), &parser_->x[a]);
    parser_->formula.DefineConst("pi", pi);
    parser_->formula.SetExpr(formula);
    parser_->formula.Eval();
  } catch (const mu::ParserError& error) {
    throw std::invalid_argument(
        fmt::format("is no formula of x, y and z: {} (positions count from 0)", error.GetMsg()));
  }
  if (parser_->formula.GetNumResults() != 1)
    throw std::invalid_argument("has a comma outside a function's brackets; write decimals with a point");
  sample({{}, cells}, 1 << 18, [&](const Real3& x) { peak_ = std::max(peak_, at(x)); });
  if (peak_ == 0)
    throw std::invalid_argument("is zero in the middle of every cell; x, y and z are in the unit of grid.size");
}

Profile::~Profile() = default;

double Profile::unchecked(const Real3& x) const {
  parser_->x = origin_ + x * edges_;
  return parser_->formula.Eval();
}

double Profile::at(const Real3& x) const {
  const double value = unchecked(x);
  if (is_density(value)) return value;
  throw std::invalid_argument(
      fmt::format("is {:g} at [{:g}], and must be from 0 to {:g}, since it multiplies the density", value,
                  fmt::join(parser_->x, ", "), most_profile));
}

double Profile::mean_in(const Box& cells, double samples, const Real3& from_middles) const {
  double total = 0, count = 0;
  sample(cells, samples, [&](const Real3& x) {
    const double value = unchecked(x + from_middles);
    total += is_density(value) ? value : 0;
    ++count;
  });
  return count > 0 ? total / count : 0;
}

}  // namespace tuisku

// For libFuzzer: bytes as a deck, or as the STL file of one, up to the plan of a run. See scripts/fuzz.sh.
#include <fstream>
#include <random>

#include "src/base/failure.hpp"
#include "src/sim/planning/plan.hpp"

namespace {

const std::string deck_with_stl = R"(
units: normalized
grid: {cells: [8, 8, 8], size: [8, 8, 8]}
walls: {x: {potential: 0}}
time: {dt: 1, steps: 1}
conductors: {body: {stl: {file: fuzzed.stl}, potential: 1}})";

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tuisku;
  static const int started = MPI_Init(nullptr, nullptr);
  static const bool stl = std::getenv("FUZZ_STL") != nullptr;
  const std::string bytes(data, data + size);
  if (stl) std::ofstream("fuzzed.stl", std::ios::binary) << bytes;
  RunOptions options;
  options.dry_run = true;
  try {
    Deck deck = parse_deck("deck.yaml", stl ? deck_with_stl : bytes, {});
    // Large surfaces are sound, and would take all the time.
    const Int3 cells = deck.grid.cells;
    if (*std::max_element(cells.begin(), cells.end()) > 24 || deck.growth.factor > 8) {
      deck.conductors.clear();
      deck.resolved["conductors"].clear();
    }
    make_plan(Communicator(), deck, options);
  } catch (const Failure&) {
    // A refusal is a right answer. Any other exception would abort a job.
  }
  return started;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

/// Changed bytes seldom get past the parser, so every other change puts an extreme value in place of a number.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  const std::vector<std::string> extremes{"0",   "1",    "2",     "-1",    "0.5",    "1e-9",
                                          "1e6", "1e12", "-1e12", "1e150", "1e-300", "1e308"};
  std::mt19937 random(seed);
  std::string text(data, data + size);
  const std::size_t first = text.find_first_of("-0123456789", random() % (size + 1));
  if (random() % 2 == 0 || first == std::string::npos) return LLVMFuzzerMutate(data, size, most);
  text.replace(first, text.find_first_not_of("-+.e0123456789", first) - first, extremes[random() % extremes.size()]);
  return text.copy(reinterpret_cast<char*>(data), most);
}

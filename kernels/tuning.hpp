// The parameters of the hot kernels, as variables of Kokkos' tuning interface.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tuisku {

enum class Tunable { symv_single, symv_double, deposit, stencil, symv_mixed };

struct Knob {
  std::string name;
  std::vector<std::int64_t> candidates;
  int fallback;
};

struct TunableKernel {
  std::string name;
  std::string size;  ///< what a problem's size counts
  std::vector<Knob> knobs;
};

/// For this back end, in the order of Tunable.
const std::array<TunableKernel, 5>& tunable_kernels();

/// A value for each of a kernel's knobs.
using KernelParameters = std::array<int, 2>;
KernelParameters default_parameters(Tunable kernel);

struct StoredParameters {
  Tunable kernel;
  std::int64_t size;  ///< zero for any
  KernelParameters parameters;
};

/// From here on a kernel takes the parameters stored for the size nearest its own, if within a factor of three.
void use_parameters(std::vector<StoredParameters> choices);

struct ParameterChoice {
  KernelParameters parameters;
  const char* source;  ///< default, stored or tool
};

/// The latest choice for each kernel and size, since `use_parameters`.
const std::map<std::pair<Tunable, std::int64_t>, ParameterChoice>& parameters_that_ran();

/// The parameters for one use of a kernel. A tuning tool, if one is loaded, has the last word, and this object's life
/// is the context that it times.
class TunedParameters {
 public:
  TunedParameters(Tunable kernel, std::int64_t size);
  TunedParameters(const TunedParameters&) = delete;
  TunedParameters& operator=(const TunedParameters&) = delete;
  ~TunedParameters();

  int operator[](int knob) const { return parameters_[knob]; }

 private:
  KernelParameters parameters_;
  std::size_t context_ = 0;  ///< zero without a tool
};

namespace knob {
enum : int { columns = 0, reach = 1 };       // of the SYMV
enum : int { tile_cells = 0, workers = 1 };  // of the deposit
enum : int { band_rows = 0 };                // of the stencil
}  // namespace knob

}  // namespace tuisku

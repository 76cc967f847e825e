#include "kernels/tuning.hpp"

#include <Kokkos_Core.hpp>

#include "tests/support/catch.hpp"

namespace tuisku::test {

TEST_CASE("A stored shape serves the sizes near its own") {
  use_parameters({{Tunable::stencil, 1000, {8}}, {Tunable::stencil, 4000, {16}}, {Tunable::deposit, 100, {32, 4}}});
  const auto rows = [](std::int64_t size) { return TunedParameters(Tunable::stencil, size)[knob::band_rows]; };
  CHECK(rows(1900) == 8);
  CHECK(rows(2100) == 16);
  CHECK(rows(100) == default_parameters(Tunable::stencil)[0]);
  CHECK(rows(13000) == default_parameters(Tunable::stencil)[0]);
  use_parameters({});
}

#ifdef KOKKOS_ENABLE_TUNING
TEST_CASE("A tuning tool is offered the candidates, and has the last word among them") {
  namespace tools = Kokkos::Tools::Experimental;
  static std::vector<std::string> names;
  static std::int64_t size_given = 0;
  static int open_contexts = 0;
  const tools::EventSet others = tools::get_callbacks();
  tools::set_declare_output_type_callback(
      [](const char* name, std::size_t, tools::VariableInfo*) { names.emplace_back(name); });
  tools::set_begin_context_callback([](std::size_t) { ++open_contexts; });
  tools::set_end_context_callback([](std::size_t, tools::VariableValue) { --open_contexts; });
  tools::set_request_output_values_callback(
      [](std::size_t, std::size_t, const tools::VariableValue* inputs, std::size_t, tools::VariableValue* outputs) {
        size_given = inputs[0].value.int_value;
        outputs[0].value.int_value = outputs[0].metadata->candidates.set.values.int_value[0];
        outputs[1].value.int_value = 999;
      });
  {
    const TunedParameters parameters(Tunable::deposit, 77);
    CHECK(open_contexts == 1);
    CHECK(parameters[knob::tile_cells] == 8);
    CHECK(parameters[knob::runs_per_thread] == default_parameters(Tunable::deposit)[knob::runs_per_thread]);
  }
  tools::set_callbacks(others);
  CHECK(open_contexts == 0);
  CHECK(size_given == 77);
  CHECK(names.at(0) == "tuisku::deposit::tile_cells");
  CHECK(parameters_that_ran().at({Tunable::deposit, 77}).source == std::string("tool"));
  use_parameters({});
}
#endif

}  // namespace tuisku::test

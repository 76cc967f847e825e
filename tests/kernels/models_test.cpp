#include "kernels/models/kokkos.hpp"
#include "src/bench/model_problems.hpp"
#include "tests/support/catch.hpp"

namespace tuisku::models {

TEST_CASE("Kokkos' port gives the plain answers for the particles") {
  const std::unique_ptr<Port> port = open_kokkos_port();
  for (const auto& [name, make] : problems()) {
    if (name != "push" && name != "deposit") continue;
    INFO(name);
    const Problem problem = make(33);
    std::vector<HostArray> arrays = problem.inputs;
    const HostArray answer = arrays.emplace_back(blank_array(problem.answer_size));
    std::vector<double*> addresses(arrays.size());
    for (std::size_t a = 0; a < arrays.size(); ++a) addresses[a] = port->attach(arrays[a].data(), arrays[a].size());
    if (problem.rewind) problem.rewind(*port, addresses);
    problem.call(*port, addresses);
    if (problem.finish) problem.finish(*port, addresses);
    port->fetch(answer.data(), addresses.back(), answer.size());
    CHECK(largest_error(problem.digest(answer), problem.expected) < 1e-12);
    for (std::size_t a = 0; a < arrays.size(); ++a) port->detach(arrays[a].data(), addresses[a], arrays[a].size());
  }
}

}  // namespace tuisku::models

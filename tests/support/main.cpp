// Tests tagged [ranks] also run on several ranks. A failed REQUIRE there would leave the others waiting, so they CHECK.
#define CATCH_CONFIG_RUNNER
#include "src/comm/communicator.hpp"
#include "tests/support/catch.hpp"

int main(int argc, char** argv) {
  const tuisku::Runtime runtime(argc, argv);
  return tuisku::Communicator().max(Catch::Session().run(argc, argv));
}

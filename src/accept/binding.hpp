// Whether the ranks of a node have been given the same cores, or the same GPU.
#pragma once

#include <bitset>
#include <map>
#include <string>
#include <vector>

namespace tuisku {

struct Binding {
  int rank;
  std::bitset<1024> cores;  ///< that it may run on
  std::size_t device;       ///< tells GPUs apart; zero without one
};

/// By rank, what is wrong: it shares its GPU, or its cores hold more ranks than they are many.
std::map<int, std::string> binding_faults(const std::vector<Binding>& of_node);

}  // namespace tuisku

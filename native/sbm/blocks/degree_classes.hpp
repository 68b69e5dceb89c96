#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "graph/graph.hpp"
#include "graph/sparse_accumulator.hpp"

namespace wellknit::sbm {

// Numbers the degrees that occur, the most frequent first. An out-degree and an in-degree are never
// one class.
struct DegreeClasses {
  std::vector<KeyCount> of_direction;  // the class of each node in each direction, with count 1
  std::vector<Node> degree, frequency;

  DegreeClasses() = default;

  // `degrees` has `direction_count` values for each node.
  DegreeClasses(std::span<const Node> degrees, int direction_count) : of_direction(degrees.size()) {
    const auto make_class_key = [&](std::size_t index) {
      return Offset{degrees[index]} * direction_count + (index & (direction_count - 1));
    };
    // Weights can make a degree too large to index an array.
    std::vector<Node> dense_counters(degrees.size());
    std::map<Offset, Node> sparse_counters;
    const auto get_counter = [&](Offset key) -> Node& {
      return key < std::ssize(dense_counters) ? dense_counters[key] : sparse_counters[key];
    };
    std::vector<Offset> order;
    for (std::size_t index = 0; index < degrees.size(); ++index)
      if (get_counter(make_class_key(index))++ == 0) order.push_back(make_class_key(index));
    std::ranges::sort(order, {}, [&](Offset key) { return std::pair(-get_counter(key), key); });
    for (const Offset key : order) {
      degree.push_back(key / direction_count);
      frequency.push_back(std::exchange(get_counter(key), count()));
    }
    for (std::size_t index = 0; index < degrees.size(); ++index)
      of_direction[index] = {get_counter(make_class_key(index)), 1};
  }

  std::int32_t count() const { return static_cast<std::int32_t>(frequency.size()); }
};

}  // namespace wellknit::sbm

#include "connectivity/peeling.hpp"

#include "connectivity/cut.hpp"
#include "connectivity/cut_queue.hpp"
#include "runtime/large_vector.hpp"

namespace wellknit::connectivity {

PeelResult peel_cuts(Graph graph, Leaf parent, std::span<const Node> limits, SplitTree& splits,
                     const Monitor& monitor) {
  PeelResult result{
      {reserve_large_vector<Leaf>(parent.size), make_large_vector<Node>(parent.size)}};
  auto& [leaves, leaf_of] = result.division;
  leaves.push_back(parent);
  CutQueue queue(graph, limits[parent.size], {.will_remove = true}, monitor);
  while (const auto value = queue.find_next(limits[leaves.front().size])) {
    const Node size = std::ssize(queue.side());
    if (queue.is_side_heavy() || queue.needs_rebuild()) {
      result.next_balance = compute_balance(size, leaves.front().size);
      break;
    }
    for (const Node v : queue.side()) leaf_of[v] = std::ssize(leaves);
    leaves.push_back(splits.split_off(leaves.front(), *value, size));
    queue.remove_side();
  }
  return result;
}

}  // namespace wellknit::connectivity

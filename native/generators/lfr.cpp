#include "generators/lfr.hpp"

#include <algorithm>
#include <numeric>

namespace wellknit::generators {
namespace {

// Sparse graphs need about one try per pair, and near-cliques about ten. The limit ends the loop
// for degree sequences that are not graphical.
constexpr Offset kTriesPerPair = 20;
constexpr Offset kExtraTries = 50;  // so that tiny clusters get enough tries

// A configuration model without self-loops or duplicate edges. A stub that cannot be paired
// replaces one endpoint of an existing edge, whose stub is then open.
class ConfigurationModel {
 public:
  ConfigurationModel(std::span<const Node> degrees, Random& random, Monitor& monitor)
      : rows_(degrees.size()), random_(random), monitor_(monitor) {
    for (std::size_t v = 0; v < degrees.size(); ++v) {
      rows_[v] = {static_cast<std::uint32_t>(owners_.size()), 0};
      owners_.insert(owners_.end(), degrees[v], static_cast<Node>(v));
    }
    neighbours_.resize(owners_.size());
  }

  template <class MayJoin>
  void pair_stubs(MayJoin may_join) {
    const auto is_valid_edge = [&](Node u, Node v) { return may_join(u, v) && !is_adjacent(u, v); };
    std::vector<Node> open_stubs = owners_;
    Offset remaining_tries = kTriesPerPair * std::ssize(open_stubs) / 2 + kExtraTries;
    while (open_stubs.size() > 1 && remaining_tries > 0) {
      remaining_tries -= std::ssize(open_stubs) / 2;
      random_.shuffle(open_stubs);
      std::size_t kept_count = 0;
      for (std::size_t i = 0; i + 1 < open_stubs.size(); i += 2) {
        const Node u = open_stubs[i], v = open_stubs[i + 1];
        if (is_valid_edge(u, v)) {
          add_edge(u, v);
          monitor_.advance(2);
        } else {
          monitor_.check_cancelled();
          open_stubs[kept_count++] = rewire_edge(u, is_valid_edge);
          open_stubs[kept_count++] = v;
        }
      }
      if (open_stubs.size() % 2 == 1) open_stubs[kept_count++] = open_stubs.back();
      open_stubs.resize(kept_count);
    }
  }

  void append_to(EdgeList& edges, Node first_node) {
    for (Node u = 0; u < std::ssize(rows_); ++u)
      for (const Node v : row(u))
        if (u < v) edges.add(first_node + u, first_node + v);
  }

 private:
  struct Row {
    std::uint32_t start, size;
  };

  std::span<Node> row(Node v) { return {neighbours_.data() + rows_[v].start, rows_[v].size}; }

  bool is_adjacent(Node u, Node v) {
    if (rows_[u].size > rows_[v].size) std::swap(u, v);
    return std::ranges::count(row(u), v) > 0;
  }

  void add_edge(Node u, Node v) {
    neighbours_[rows_[u].start + rows_[u].size++] = v;
    neighbours_[rows_[v].start + rows_[v].size++] = u;
  }

  void remove_neighbour(Node u, Node v) {
    *std::ranges::find(row(u), v) = row(u).back();
    --rows_[u].size;
  }

  // Tries to replace a random edge x-y by u-x. Returns the node that then has the open stub.
  template <class IsValidEdge>
  Node rewire_edge(Node u, IsValidEdge is_valid_edge) {
    const Node x = owners_[random_.next_below(owners_.size())];
    if (rows_[x].size == 0 || !is_valid_edge(u, x)) return u;
    const Node y = row(x)[random_.next_below(rows_[x].size)];
    remove_neighbour(x, y), remove_neighbour(y, x), add_edge(u, x);
    return y;
  }

  std::vector<Row> rows_;
  std::vector<Node> owners_, neighbours_;
  Random& random_;
  Monitor& monitor_;
};

}  // namespace

std::vector<Node> draw_slots(std::span<const Node> limits, Random& random) {
  std::vector<Node> slots(limits.size());
  std::iota(slots.begin(), slots.end(), 0);
  for (Node v = 0; v < std::ssize(slots); ++v)
    if (limits[v] > v) std::swap(slots[v], slots[v + random.next_below(limits[v] - v)]);
  return slots;
}

EdgeList wire_within(std::span<const Node> clusters, std::span<const Node> degrees, Random& random,
                     Monitor& monitor) {
  monitor.add_total_steps(std::reduce(degrees.begin(), degrees.end(), Offset{0}));
  EdgeList edges;
  for (Node first = 0, last = 0; first < std::ssize(clusters); first = last) {
    while (last < std::ssize(clusters) && clusters[last] == clusters[first]) ++last;
    ConfigurationModel model(degrees.subspan(first, last - first), random, monitor);
    model.pair_stubs([](Node u, Node v) { return u != v; });
    model.append_to(edges, first);
  }
  return edges;
}

EdgeList wire_between(std::span<const Node> clusters, std::span<const Node> degrees, Random& random,
                      Monitor& monitor) {
  monitor.add_total_steps(std::reduce(degrees.begin(), degrees.end(), Offset{0}));
  ConfigurationModel model(degrees, random, monitor);
  model.pair_stubs([&](Node u, Node v) { return clusters[u] != clusters[v]; });
  EdgeList edges;
  model.append_to(edges, 0);
  return edges;
}

}  // namespace wellknit::generators

// A Markov chain whose stationary distribution over unlabelled partitions, or hierarchies, is
// proportional to exp(-description length).
//
// Each move first draws auxiliary items from a distribution that does not depend on the partition
// of their level, so no move needs a Hastings term for their selection.
#pragma once

#include "runtime/monitor.hpp"
#include "runtime/random.hpp"
#include "sbm/sampling/block_state.hpp"

namespace wellknit::sbm {

struct MoveKinds {
  bool single_item = true, merge_split = true;
};

class Chain {
 public:
  Chain(Nodes nodes, Model model, std::span<const Partition> levels, double description_length,
        std::uint64_t seed, MoveKinds moves);

  const BlockState& state() const { return state_; }

  void run_sweep(Monitor& monitor);

  // Visits less often the nodes that have rarely moved, or have many edges. It changes the
  // transition kernel, so call it only during burn-in.
  void adapt_visit_probabilities();

 private:
  using Item = BlockState::Item;

  Item draw_uniform_item(int level);
  Node draw_neighbour(Node v);
  Item draw_similar_item(int level, Item item);
  void add_candidate(int level, Item item, Block block);
  bool list_uniform_candidates(int level, Item item);
  bool list_neighbourhood_candidates(Node v);
  bool resample_item(int level, Item item);
  std::size_t choose_candidate(std::span<const double> costs);

  void attempt_merge_or_split(int level);
  double split_block(int level, std::span<const Item, 2> anchors, bool is_reverse);
  double scan_members(int level, std::span<const Block, 2> halves, bool is_forced);
  void merge_halves(int level, std::span<const Item, 2> anchors, bool updates_description_length);

  Graph graph_;
  BlockState state_;
  Random random_;
  MoveKinds moves_;
  std::int64_t sweep_count_ = 0;

  struct NodeStatistics {
    float visit_probability = 1;
    std::uint32_t visit_count = 0, move_count = 0;
  };
  std::vector<NodeStatistics> statistics_;

  // A member of the blocks being merged or split, and the anchor whose block it started in.
  struct Member {
    Item item;
    int side;
  };
  std::vector<Member> members_;
  std::vector<Block> candidates_;
  std::vector<double> weights_;
};

}  // namespace wellknit::sbm

// The description length of the levels above one level of a hierarchy, linearised around the
// current state: a cost per edge between two of their groups, and a cost per block in a group.
//
// At each level, the first edge between two groups costs the sum of the logarithms of their sizes,
// one term per endpoint. For a pair that already has edges, a correction is subtracted.
#pragma once

#include "sbm/blocks/pair_tables.hpp"
#include "sbm/nested/hierarchy.hpp"

namespace wellknit::sbm {

class UpperLevelCosts {
 public:
  // `level` must have one above it.
  UpperLevelCosts(const Hierarchy& hierarchy, std::size_t level);

  double compute_delta(const Move& move, Block block_count, Block block_count_after) const;

  EdgeCostTable build_cost_table() const;

 private:
  // The pair corrections of one upper level.
  template <class Table>
  struct LevelCorrections {
    std::vector<Block> group_of;  // for each block
    Table corrections;

    float get_correction(Block from, Block to) const {
      return corrections.row(group_of[from])[group_of[to]];
    }
  };

  template <class Table>
  double compute_correction_delta(const LevelCorrections<Table>& level_corrections,
                                  const Move& move) const;
  float compute_arc_cost(Block block, int direction, Block neighbour) const;

  EdgeDirections directions_;
  std::vector<Block> parent_of_;
  std::vector<float> endpoint_costs_, block_costs_;  // for each parent
  std::vector<LevelCorrections<SparseTable<float>>> lower_;
  // The first level small enough for a dense table; its corrections include all higher levels.
  std::optional<LevelCorrections<DenseTable<float>>> upper_;
};

}  // namespace wellknit::sbm

#include "connectivity/bridges.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "connectivity/subgraph.hpp"
#include "runtime/large_vector.hpp"

namespace wellknit::connectivity {
namespace {

// Blocks are in depth-first preorder, so a block's descendants follow it directly.
struct BlockTree {
  struct Block {
    Node parent, weight;
  };
  std::vector<Block> blocks;
  std::vector<Node> block_of;

  explicit BlockTree(DepthFirstTree search)
      : blocks(reserve_large_vector<Block>(search.subtrees.size())),
        block_of(std::move(search.index_of)) {
    auto block_at = reserve_large_vector<Node>(block_of.size());
    for (const auto& subtree : search.subtrees) {
      const Node parent_block = blocks.empty() ? 0 : block_at[subtree.parent];
      if (subtree.cover_count == 0) blocks.push_back({parent_block, 0});
      block_at.push_back(subtree.cover_count == 0 ? std::ssize(blocks) - 1 : parent_block);
      ++blocks[block_at.back()].weight;
    }
    map_nodes(block_of, block_at);
  }
};

class TreeSplitter {
 public:
  TreeSplitter(BlockTree tree, std::span<const Node> limits, SplitTree& splits)
      : tree_(std::move(tree)),
        limits_(limits),
        splits_(splits),
        subtree_size_(make_large_vector<Node>(tree_.blocks.size())),
        moved_(reserve_large_vector<Node>(tree_.blocks.size())) {}

  Division split_all(Leaf root_leaf) && {
    auto order = make_large_vector<Node>(tree_.blocks.size()), leaf_at = order;
    std::iota(order.begin(), order.end(), 0);
    std::vector<Leaf> leaves;
    for (tasks_.push_back({root_leaf, order}); !tasks_.empty();) {
      const Task task = tasks_.back();
      tasks_.pop_back();
      if (task.blocks.size() > 1 && limits_[task.leaf.size] > 0) {
        split_at_centroid(task);
      } else {
        for (const Node block : task.blocks) leaf_at[block] = std::ssize(leaves);
        leaves.push_back(task.leaf);
      }
    }
    map_nodes(tree_.block_of, leaf_at);
    return {std::move(leaves), std::move(tree_.block_of)};
  }

 private:
  struct Task {
    Leaf leaf;
    std::span<Node> blocks;  // in ascending order; all tasks share one array
  };
  // The component attached by one bridge of the centroid, as a range of the task's blocks.
  struct Subtree {
    Node size, first, last;
  };
  static constexpr Node kMoved = -1;

  // Returns the index of the deepest block whose subtree has more than half of the nodes.
  Node find_centroid(const Task& task) {
    for (const Node block : task.blocks) subtree_size_[block] = tree_.blocks[block].weight;
    for (Node index = std::ssize(task.blocks) - 1;; --index) {
      const Node block = task.blocks[index];
      if (subtree_size_[block] > task.leaf.size / 2) return index;
      subtree_size_[tree_.blocks[block].parent] += subtree_size_[block];
    }
  }

  // Fills subtrees_, largest first. The one above the centroid starts at index 0 and resumes at the
  // returned index.
  Node find_subtrees(const Task& task) {
    Node index = find_centroid(task);
    const Node centroid = task.blocks[index];
    subtrees_.clear();
    if (index > 0) subtrees_.push_back({task.leaf.size - subtree_size_[centroid], 0, index});
    while (++index < std::ssize(task.blocks)) {
      const Node block = task.blocks[index], parent = tree_.blocks[block].parent;
      if (parent < centroid) break;
      if (parent == centroid) subtrees_.push_back({subtree_size_[block], index, index});
      ++subtrees_.back().last;
    }
    std::ranges::sort(subtrees_, std::greater{}, [](const Subtree& subtree) {
      return std::pair(subtree.size, subtree.first);
    });
    return index;
  }

  // Splits off subtrees while the centroid remains the centroid, which removes at least a third of
  // the nodes.
  void split_at_centroid(const Task& task) {
    const auto blocks = task.blocks;
    const Node resume_index = find_subtrees(task);
    const auto move_blocks = [&](Node first, Node last) {
      for (Node& block : blocks.subspan(first, last - first))
        moved_.push_back(std::exchange(block, kMoved));
    };
    Leaf rest = task.leaf;
    moved_.clear();
    for (const auto& [size, first, last] : subtrees_) {
      if (size > rest.size / 2 || limits_[rest.size] == 0) break;
      const std::size_t start = moved_.size();
      move_blocks(first, last);
      if (first == 0) move_blocks(resume_index, std::ssize(blocks));
      tasks_.push_back(
          {splits_.split_off(rest, 1, size), blocks.subspan(start, moved_.size() - start)});
    }
    tasks_.push_back({rest, blocks.subspan(moved_.size())});
    std::ranges::remove_copy(blocks, std::back_inserter(moved_), kMoved);
    std::ranges::copy(moved_, blocks.begin());
  }

  BlockTree tree_;
  std::span<const Node> limits_;
  SplitTree& splits_;
  std::vector<Task> tasks_;
  std::vector<Subtree> subtrees_;
  std::vector<Node> subtree_size_;  // the node count of each block's subtree within its task
  std::vector<Node> moved_;         // a task's blocks in their next order
};

}  // namespace

Division split_bridges(DepthFirstTree search, Leaf root_leaf, std::span<const Node> limits,
                       SplitTree& splits) {
  BlockTree tree(std::move(search));
  return TreeSplitter(std::move(tree), limits, splits).split_all(root_leaf);
}

}  // namespace wellknit::connectivity

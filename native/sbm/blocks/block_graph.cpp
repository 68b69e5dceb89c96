#include "sbm/blocks/block_graph.hpp"

#include <cstring>
#include <optional>
#include <ranges>

#include "runtime/parallel.hpp"
#include "sbm/blocks/items.hpp"

namespace wellknit::sbm {
namespace {

// Adds the items order[first..last-1] to `group`, `links` and `degrees`.
void accumulate_items(const auto& items, std::span<const Node> order, Node first, Node last,
                      const Block* block_of, Group& group, LinkAccumulator& links,
                      SparseAccumulator& degrees) {
  const auto peek_item = [&](Node index) { return order[std::min(index, items.count() - 1)]; };
  for (Node index = first; index < last; ++index) {
    items.prefetch(peek_item(index + 12), peek_item(index + 6), peek_item(index + 2), block_of);
    const Group part = items.describe_item(order[index]);
    group.size += part.size, group.degree += part.degree, group.internal += part.internal;
    group.in_degree += part.in_degree, group.type = part.type;
    for (const auto [degree_class, count] : part.classes) degrees.add(degree_class, count);
    items.accumulate_links(order[index], block_of, links);
  }
}

// accumulate_items() for the nodes of a simple graph. The end of each short row would be a
// mispredicted branch, so the rows are first concatenated by fixed-size copies.
void accumulate_simple_rows(const Nodes& nodes, std::span<const Node> order, Node first, Node last,
                            const Block* block_of, Group& group, LinkAccumulator& links,
                            SparseAccumulator& degrees) {
  constexpr Node kCopyLength = 16, kBufferSize = 1024;
  const Graph graph = nodes.graph;
  const KeyCount* class_of = nodes.data.classes.of_direction.data();
  const auto peek_item = [&](Node index) { return order[std::min<Node>(index, order.size() - 1)]; };
  Node endpoints[kBufferSize + kCopyLength];
  std::size_t count = 0;
  const auto flush_buffer = [&] {
    for (std::size_t i = 0; i < count; ++i)
      endpoints[i] = block_of[endpoints[i]];  // cache misses overlap
    links.links.add_each({endpoints, std::exchange(count, 0)}, std::views::iota(0));
  };
  for (Node index = first; index < last; ++index) {
    __builtin_prefetch(&graph.offsets[peek_item(index + 12)]);
    __builtin_prefetch(&class_of[peek_item(index + 12)]);
    const Node* next_row = graph.neighbours(peek_item(index + 6)).data();
    __builtin_prefetch(next_row), __builtin_prefetch(next_row + kCopyLength - 1);
    const Node v = order[index];
    const Offset start = graph.offsets[v], end = graph.offsets[v + 1];
    group.degree += end - start;
    degrees.add(class_of[v].key);
    if (end + kCopyLength > std::ssize(graph.targets)) {
      flush_buffer();
      links.links.add_each(graph.neighbours(v), block_of);
      continue;
    }
    Offset next = start;
    do {
      std::memcpy(endpoints + count, &graph.targets[next], kCopyLength * sizeof(Node));
      if ((count += std::min<Offset>(kCopyLength, end - next)) > kBufferSize) flush_buffer();
    } while ((next += kCopyLength) < end);
  }
  flush_buffer();
  group.size = last - first;
  if (!nodes.data.types.empty()) group.type = nodes.data.types[order[first]];
}

template <class Items>
void accumulate_block(const Items& items, auto&&... arguments) {
  if constexpr (std::is_same_v<Items, Nodes>)
    if (items.data.is_simple()) return accumulate_simple_rows(items, arguments...);
  accumulate_items(items, arguments...);
}

}  // namespace

template <class Items>
BlockGraph::BlockGraph(const Items& items, const Partition& partition, int thread_count)
    : data_(&items.data), thread_count_(thread_count) {
  const std::size_t page_size = std::min<std::size_t>(kMaxPageSize, 16 * partition.block_of.size());
  thread_count = limit_thread_count(items.link_count(), thread_count);
  blocks_ = make_uninitialised_vector<Group>(partition.count);
  arcs_.resize(data_->has_arcs() ? partition.count : 0);
  storage_.resize(thread_count);
  const Groups parts = partition.members(thread_count);
  std::vector<std::optional<LinkAccumulator>> link_accumulators(
      thread_count);  // each thread clears its own
  // Tasks get equal numbers of items, since blocks differ widely in size.
  const std::size_t task_count = thread_count > 1 ? thread_count * kTasksPerThread : 1;
  const auto find_first_block = [&](std::size_t task) -> Block {
    return std::ranges::lower_bound(parts.starts, task * items.count() / task_count) -
           parts.starts.begin();
  };
  parallel_for(task_count, thread_count, [&](std::size_t task, int worker) {
    const Block first = find_first_block(task), last = find_first_block(task + 1);
    const auto store = [&](auto entries) {
      return storage_[worker].entries.store(entries, page_size);
    };
    auto& own_links = link_accumulators[worker];
    LinkAccumulator& links = own_links ? *own_links : own_links.emplace(*data_, count());
    SparseAccumulator degrees(data_->classes.count());
    for (Block block = first; block < last; ++block) {
      Group& group = blocks_[block] = Group();
      accumulate_block(items, parts.members, parts.starts[block], parts.starts[block + 1],
                       partition.block_of.data(), group, links, degrees);
      links.collect_block(group, block);
      group.links = store(group.links);
      if (const Arcs* arcs = group.arcs)
        group.arcs = &(arcs_[block] = {store(arcs->counts),
                                       storage_[worker].moments.store(
                                           arcs->moments, arcs->moments.empty() ? 0 : page_size),
                                       arcs->internal});
      group.classes = store(degrees.collect());
      storage_[worker].sums.add(group);
    }
  });
}

template BlockGraph::BlockGraph(const Nodes&, const Partition&, int);
template BlockGraph::BlockGraph(const UnlinkedNodes&, const Partition&, int);
template BlockGraph::BlockGraph(const Supernodes&, const Partition&, int);
template BlockGraph::BlockGraph(const ChildBlocks&, const Partition&, int);

}  // namespace wellknit::sbm

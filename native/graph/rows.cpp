#include "graph/rows.hpp"

#include <array>
#include <cstdint>
#include <numeric>
#include <utility>

namespace wellknit {
namespace {

constexpr Offset kRangeWork = 1 << 16;  // rows and entries: a fraction of a millisecond
constexpr std::size_t kMaxRankSortLength =
    64;  // rank sort is quadratic, but fastest up to this length

// An entry's rank is the number of smaller entries, which is computed branch-free in SIMD lanes.
void sort_by_rank(std::span<std::uint32_t> row) {
  constexpr std::size_t kLanes = 8;
  std::array<std::uint32_t, kMaxRankSortLength + kLanes> entries;
  std::ranges::copy(row, entries.begin());
  std::fill_n(entries.begin() + row.size(), kLanes, UINT32_MAX);
  std::array<std::uint8_t, kMaxRankSortLength> tie_counts{};
  for (std::size_t first = 0; first < row.size(); first += kLanes) {
    std::array<std::uint32_t, kLanes> ranks{};
    for (std::size_t i = 0; i < row.size(); ++i)
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        ranks[lane] += entries[i] < entries[first + lane];
    for (std::size_t lane = 0; lane < std::min(kLanes, row.size() - first); ++lane)
      row[ranks[lane] + tie_counts[ranks[lane]]++] = entries[first + lane];
  }
}

void sort_by_radix(std::span<std::uint32_t> row) {
  std::vector<std::uint32_t> buffer(row.size());
  std::span<std::uint32_t> from = row, to = buffer;
  const std::uint32_t max_entry = std::ranges::max(row);
  for (int shift = 0; shift < 32 && max_entry >> shift; shift += 8, std::swap(from, to)) {
    std::array<std::size_t, 256> positions{};
    for (const auto entry : from) ++positions[entry >> shift & 255];
    std::exclusive_scan(positions.begin(), positions.end(), positions.begin(), std::size_t{0});
    for (const auto entry : from) to[positions[entry >> shift & 255]++] = entry;
  }
  if (from.data() != row.data()) std::ranges::copy(from, row.begin());
}

}  // namespace

std::vector<Node> split_row_ranges(std::span<const Offset> offsets) {
  const auto count_work_before = [&](const Offset& offset) {
    return offset + (&offset - offsets.data());
  };
  const auto rows = offsets.first(offsets.size() - 1);
  std::vector<Node> starts{0};
  while (starts.back() < std::ssize(rows)) {
    const Offset target_work = count_work_before(rows[starts.back()]) + kRangeWork;
    starts.push_back(std::ranges::lower_bound(rows, target_work, {}, count_work_before) -
                     rows.begin());
  }
  return starts;
}

void sort_rows(OwnedGraph& graph, int thread_count) {
  auto* const entries = reinterpret_cast<std::uint32_t*>(graph.targets.data());
  for_each_row_range(graph.offsets, thread_count, [&](Node first, Node last) {
    for (Node v = first; v < last; ++v) {
      const std::span row(entries + graph.offsets[v], entries + graph.offsets[v + 1]);
      if (std::ranges::is_sorted(row)) continue;
      row.size() <= kMaxRankSortLength ? sort_by_rank(row) : sort_by_radix(row);
    }
  });
}

}  // namespace wellknit

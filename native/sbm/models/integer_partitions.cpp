#include "sbm/models/integer_partitions.hpp"

#include <algorithm>
#include <bit>
#include <mutex>
#include <span>

#include "sbm/blocks/simd.hpp"
#include "sbm/models/log_partition_cache.hpp"

namespace wellknit::sbm {
namespace {

using std::numbers::pi;

constexpr Count kMaxExactTotal = 10'000;
// Partitions into more than kSaturatedParts * sqrt(total) parts are a fraction below 1e-9 of all.
constexpr double kSaturatedParts = 20;

// The integral of t / (e^t - 1) from 0 to v.
double compute_debye_integral(double v) {
  if (v < 1) {
    const double w = v * v;
    return v - w / 4 +
           v * w * (1. / 36 - w * (1. / 3600 - w * (1. / 211680 - w * (1. / 10886400))));
  }
  double sum = pi * pi / 6;
  const double ratio = std::exp(-v);
  for (double j = 1, power = ratio; power > 1e-17; ++j, power *= ratio)
    sum -= power * (v + 1 / j) / j;
  return sum;
}

// log q = constant - log(total) + growth * sqrt(total), both functions of parts / sqrt(total).
struct SzekeresTerms {
  double constant, growth;
};

SzekeresTerms compute_szekeres_terms(double u) {
  double v = std::min(u * u, u * pi / std::sqrt(6));
  for (double step = 1; std::abs(step) > 1e-12 * v;
       v -= step)  // Newton on v^2 = u^2 compute_debye_integral(v)
    step = (v * v - u * u * compute_debye_integral(v)) / (2 * v - u * u * v / std::expm1(v));
  const double tail = std::exp(-v);
  return {std::log(v / (u * pi * std::sqrt(8))) - std::log1p(-tail * (1 + u * u / 2)) / 2,
          2 * v / u - u * std::log1p(-tail)};
}

// The leading bits of a float index a table with 64 steps to each doubling of u.
constexpr int kFractionBits = 17;
constexpr auto kFirstStep = std::bit_cast<std::uint32_t>(0x1p-8f) >> kFractionBits;
constexpr auto kLastStep = std::bit_cast<std::uint32_t>(32.f) >> kFractionBits;

const auto kSzekeresTable = [] {
  std::array<SzekeresTerms, kLastStep - kFirstStep + 1> table;
  for (auto step = kFirstStep; step <= kLastStep; ++step)
    table[step - kFirstStep] = compute_szekeres_terms(std::bit_cast<float>(step << kFractionBits));
  return table;
}();

SzekeresTerms interpolate_szekeres_terms(double u) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::min(u, kSaturatedParts)));
  const auto* lower = &kSzekeresTable[(bits >> kFractionBits) - kFirstStep];
  const double fraction = (bits % (1 << kFractionBits)) / double{1 << kFractionBits};
  return {lower[0].constant + fraction * (lower[1].constant - lower[0].constant),
          lower[0].growth + fraction * (lower[1].growth - lower[0].growth)};
}

template <SzekeresTerms (*terms)(double)>
double compute_asymptotic_log_partitions(Count total, Count part_count) {
  part_count = std::min(part_count, total);
  if (part_count <= 1) return 0;
  const double root = std::sqrt(total);
  if (static_cast<double>(part_count * part_count) <
      root)  // so few parts that they are all distinct
    return log_binomial(total - 1, part_count - 1) - log_factorial(part_count);
  const auto [constant, growth] = terms(part_count / root);
  return constant - log_count(total) + growth * root;
}

// Each range of `part` totals depends only on the previous range, so the loop vectorises.
WELLKNIT_VECTORISED void add_part(std::span<double> row, std::size_t part) {
  for (std::size_t first = part; first < row.size(); first += part) {
    const double* __restrict from = &row[first - part];
    double* __restrict to = &row[first];
    for (std::size_t i = 0; i < std::min(part, row.size() - first); ++i) to[i] += from[i];
  }
}

}  // namespace

double estimate_log_partitions(Count total, Count part_count) {
  return compute_asymptotic_log_partitions<interpolate_szekeres_terms>(total, part_count);
}

double sum_log_partitions(std::vector<PartitionQuery> queries) {
  double sum = 0;
  std::erase_if(queries, [&](const PartitionQuery& query) {
    if (query.total <= kMaxExactTotal) return query.part_count <= 1;
    sum += compute_asymptotic_log_partitions<compute_szekeres_terms>(query.total, query.part_count);
    return true;
  });
  if (queries.empty()) return sum;

  // One row of the recurrence q(n, k) = q(n, k - 1) + q(n - k, k) answers the queries in order.
  std::ranges::stable_sort(queries, {}, &PartitionQuery::part_count);
  std::vector<Count> max_totals(queries.size() + 1);  // suffix maxima of the totals
  for (std::size_t i = queries.size(); i-- > 0;)
    max_totals[i] = std::max(max_totals[i + 1], queries[i].total);
  std::vector<double> row(max_totals[0] + 1);
  row[0] = 1;
  Count part_count = 0;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    while (part_count <
           std::min<double>(queries[i].part_count, kSaturatedParts * std::sqrt(max_totals[i])))
      add_part(std::span(row).first(max_totals[i] + 1), ++part_count);
    sum += std::log(row[queries[i].total]);
  }
  return sum;
}

struct LogPartitionCache::Table {
  std::mutex mutex;
  std::vector<std::vector<double>> rows;  // q(total, part_count) is rows[part_count][total]
};

LogPartitionCache::LogPartitionCache() : slots_(kSlotCount) {
  static std::mutex mutex;
  static std::weak_ptr<Table> shared_table;
  const std::lock_guard lock(mutex);
  if ((table_ = shared_table.lock())) return;
  table_ = std::make_shared<Table>();
  table_->rows.emplace_back(kMaxExactTotal + 1)[0] = 1;
  shared_table = table_;
}

double LogPartitionCache::compute(Count total, Count part_count) {
  if (total > kMaxExactTotal)
    return compute_asymptotic_log_partitions<compute_szekeres_terms>(total, part_count);
  part_count = std::min<Count>({part_count, total, Count(kSaturatedParts * std::sqrt(total)) + 1});
  const std::lock_guard lock(table_->mutex);
  auto& rows = table_->rows;
  while (std::ssize(rows) <= part_count) {
    rows.push_back(rows.back());
    add_part(rows.back(), rows.size() - 1);
  }
  return std::log(rows[part_count][total]);
}

}  // namespace wellknit::sbm

// A fast path for tables of integers, which most networks and clusterings are. Importing a general
// table library takes longer than reading and treating such a network of 200,000 edges.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wellknit::text {

using Integers = std::vector<std::int64_t>;

struct Rows {
  std::array<Integers, 2> labels;
  std::vector<double> weights;
};

// Parses two label columns of `lines`, each of which ends in \n, and `weight_column` unless that is
// -1. A space `delimiter` matches any run of blanks. Returns nullopt unless every line has
// `field_count` fields, the labels are digits with no leading zero, the weight is a number, and no
// other field contains a quote or comment character.
std::optional<Rows> parse_integer_rows(std::string_view lines, char delimiter, int field_count,
                                       std::array<int, 2> label_columns, int weight_column,
                                       int thread_count);

std::size_t count_lines(std::string_view text);

// The columns must be of one length.
std::string format_integer_rows(std::span<const std::span<const std::int64_t>> columns,
                                char delimiter);

}  // namespace wellknit::text

#include "text/integer_rows.hpp"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <limits>

#include "runtime/parallel.hpp"

namespace wellknit::text {
namespace {

constexpr int kSafeDigits = std::numeric_limits<std::int64_t>::digits10;
constexpr int kMaxFieldLength = kSafeDigits + 3;  // with one more digit, a sign and the delimiter

bool is_blank(char c) { return c == ' ' || c == '\t'; }

// Every scan stops at a newline, so no bounds check is needed.
bool parse_integer(const char*& cursor, std::int64_t& result) {
  const char* const start = cursor;
  std::uint64_t value = 0;
  while (*cursor >= '0' && *cursor <= '9') value = 10 * value + (*cursor++ - '0');
  result = static_cast<std::int64_t>(value);
  return cursor - start == 1 || (cursor > start && cursor - start <= kSafeDigits && *start != '0');
}

bool parse_number([[maybe_unused]] const char*& cursor, [[maybe_unused]] const char* end,
                  [[maybe_unused]] double& result) {
#ifdef __cpp_lib_to_chars
  const auto parsed = std::from_chars(cursor, end, result);
  cursor = parsed.ptr;
  return parsed.ec == std::errc();
#else
  return false;  // no floating-point from_chars, so the caller uses the general reader
#endif
}

bool skip_field(const char*& cursor, char delimiter) {
  for (; *cursor != '\n' && *cursor != delimiter && !(delimiter == ' ' && is_blank(*cursor));
       ++cursor)
    if (*cursor == '"' || *cursor == '#' || *cursor == '%') return false;
  return true;
}

// Parses `lines` into `rows`, starting at index `row`. Returns false on any irregular line.
bool parse_lines(std::string_view lines, char delimiter, int field_count,
                 std::array<int, 2> label_columns, int weight_column, Rows& rows, std::size_t row) {
  const char* cursor = lines.data();
  const auto skip_blanks = [&] {
    while (delimiter == ' ' && is_blank(*cursor)) ++cursor;
  };
  for (; cursor < lines.data() + lines.size(); ++row) {
    for (int field = 0; field < field_count; ++field) {
      skip_blanks();
      const bool is_label = field == label_columns[0] || field == label_columns[1];
      const bool is_parsed =
          is_label ? parse_integer(cursor, rows.labels[field == label_columns[1]][row])
          : field == weight_column
              ? parse_number(cursor, lines.data() + lines.size(), rows.weights[row])
              : skip_field(cursor, delimiter);
      if (!is_parsed) return false;
      const bool is_last = field == field_count - 1;
      if (is_last) skip_blanks();
      const char next = *cursor++;
      if (is_last ? next != '\n' : next != delimiter && !(delimiter == ' ' && is_blank(next)))
        return false;
    }
  }
  return true;
}

}  // namespace

std::optional<Rows> parse_integer_rows(std::string_view lines, char delimiter, int field_count,
                                       std::array<int, 2> label_columns, int weight_column,
                                       int thread_count) {
  constexpr std::size_t kSliceBytes = 1 << 15;
  if (!lines.ends_with('\n') ||
      std::max({label_columns[0], label_columns[1], weight_column}) >= field_count)
    return std::nullopt;
  std::vector<std::string_view> slices;
  std::vector<std::size_t> rows_before{0};
  for (; !lines.empty(); lines.remove_prefix(slices.back().size())) {
    slices.push_back(
        lines.substr(0, lines.find('\n', std::min(kSliceBytes, lines.size() - 1)) + 1));
    rows_before.push_back(rows_before.back() + count_lines(slices.back()));
  }
  Rows rows;
  for (Integers& column : rows.labels) column.resize(rows_before.back());
  if (weight_column >= 0) rows.weights.resize(rows_before.back());
  std::atomic<bool> is_regular = true;
  parallel_for(slices.size(), thread_count, [&](std::size_t slice, int) {
    if (is_regular && !parse_lines(slices[slice], delimiter, field_count, label_columns,
                                   weight_column, rows, rows_before[slice]))
      is_regular = false;
  });
  return is_regular ? std::optional(std::move(rows)) : std::nullopt;
}

std::size_t count_lines(std::string_view text) {
  // One-byte sums let the compiler vectorise the comparison.
  constexpr std::size_t kChunkSize = 240;
  std::size_t line_count = 0;
  for (std::size_t first = 0; first < text.size(); first += kChunkSize) {
    std::uint8_t newline_count = 0;
    for (const char c : text.substr(first, kChunkSize)) newline_count += c == '\n';
    line_count += newline_count;
  }
  return line_count;
}

std::string format_integer_rows(std::span<const std::span<const std::int64_t>> columns,
                                char delimiter) {
  const std::size_t row_count = columns.front().size();
  std::string lines(row_count * columns.size() * kMaxFieldLength, '\0');
  char* cursor = lines.data();
  for (std::size_t row = 0; row < row_count; ++row) {
    for (const auto column : columns) {
      cursor = std::to_chars(cursor, cursor + kMaxFieldLength, column[row]).ptr;
      *cursor++ = delimiter;
    }
    cursor[-1] = '\n';
  }
  lines.resize(cursor - lines.data());
  return lines;
}

}  // namespace wellknit::text

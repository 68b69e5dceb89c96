// Logarithms of the combinatorial counts in description lengths.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace wellknit::sbm {

using Count = std::int64_t;

// Covers nearly every entry of a block matrix; past it, Stirling's series is exact to rounding.
inline constexpr Count kLogFactorialTableSize = 1 << 16;
extern const std::array<double, kLogFactorialTableSize> kLogFactorials;

[[gnu::pure]] double approximate_log_factorial(Count n);

[[gnu::always_inline]] inline double log_factorial(Count n) {
  if (n < kLogFactorialTableSize) [[likely]]
    return kLogFactorials[n];
  return approximate_log_factorial(n);
}

// log((n + added)! / n!)
[[gnu::always_inline]] inline double log_rising(Count n, Count added) {
  return log_factorial(n + added) - log_factorial(n);
}

// log(n) for n >= 1
inline double log_count(Count n) {
  return n < kLogFactorialTableSize ? log_rising(n - 1, 1) : std::log(n);
}

// log((2n)!!), the symmetries of n edges inside one block
inline double log_pairings(Count n) { return log_factorial(n) + n * std::numbers::ln2; }

inline constexpr double kLogPi = 1.1447298858494002;

// log(Gamma(n / 2)) for n >= 1
inline double log_gamma_of_half(Count n) {
  if (n % 2 == 0) return log_factorial(n / 2 - 1);
  return log_rising(n / 2, n / 2) - (n - 1) * std::numbers::ln2 + kLogPi / 2;
}

inline double log_binomial(Count n, Count k) {
  return k <= 0 || k >= n ? 0 : log_rising(n - k, k) - log_factorial(k);
}

// The log of the number of ways to put `item_count` identical items into `bin_count` bins.
inline double log_multisets(Count bin_count, Count item_count) {
  return log_binomial(bin_count + item_count - 1, item_count);
}

}  // namespace wellknit::sbm

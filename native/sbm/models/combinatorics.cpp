#include "sbm/models/combinatorics.hpp"

namespace wellknit::sbm {

const std::array<double, kLogFactorialTableSize> kLogFactorials = [] {
  std::array<double, kLogFactorialTableSize> table{};
  double sum = 0,
         compensation = 0;  // Kahan's summation, since long double differs between platforms
  for (Count n = 2; n < kLogFactorialTableSize; ++n) {
    const double term = std::log(n) - compensation;
    table[n] = sum + term;
    compensation = (table[n] - sum) - term;
    sum = table[n];
  }
  return table;
}();

double approximate_log_factorial(Count n) {
  constexpr double kHalfLogTwoPi = 0.9189385332046727;
  const double x = static_cast<double>(n);
  return (x + 0.5) * std::log(x) - x + kHalfLogTwoPi + 1 / (12 * x);
}

}  // namespace wellknit::sbm

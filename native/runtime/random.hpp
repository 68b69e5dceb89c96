// SplitMix64 (Steele, Lea and Flood 2014). The standard distributions differ between C++ libraries,
// so with them a seed's result would depend on the platform.
#pragma once

#include <cstdint>
#include <utility>

namespace wellknit {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  std::uint32_t next_below(std::uint32_t bound) { return ((next() >> 32) * bound) >> 32; }
  double next_uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <class Range>
  void shuffle(Range&& range) {
    for (auto i = range.size(); i > 1; --i) std::swap(range[i - 1], range[next_below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace wellknit

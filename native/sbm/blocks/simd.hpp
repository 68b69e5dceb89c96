// Eight-lane SIMD vectors and approximate logarithms.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numbers>

// Function multiversioning: the loader selects the AVX2 clone where the processor supports it. Both
// clones round identically. ThreadSanitizer cannot start with such functions, and clang rejects
// vector arguments to them.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__clang__)
#define WELLKNIT_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define WELLKNIT_VECTORISED
#endif

namespace wellknit::sbm {

inline constexpr int kLanes = 8;
using Floats = float __attribute__((vector_size(4 * kLanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * kLanes)));

using Int16s = std::int16_t __attribute__((vector_size(2 * kLanes)));
inline constexpr Ints kLaneIndices{0, 1, 2, 3, 4, 5, 6, 7};

constexpr std::size_t pad_to_lanes(std::size_t count) {
  return (count + kLanes - 1) / kLanes * kLanes;
}

[[gnu::always_inline]] inline Floats to_float(const Ints& x) {
  return __builtin_convertvector(x, Floats);
}

[[gnu::always_inline]] inline Floats load_lanes(const float* first) {
  Floats lanes;
  std::memcpy(&lanes, first, sizeof lanes);
  return lanes;
}
[[gnu::always_inline]] inline Floats load_lanes(const std::int32_t* first) {
  Ints lanes;
  std::memcpy(&lanes, first, sizeof lanes);
  return to_float(lanes);
}

[[gnu::always_inline]] inline Floats load_lanes(const double* first) {
  double __attribute__((vector_size(8 * kLanes))) lanes;
  std::memcpy(&lanes, first, sizeof lanes);
  return __builtin_convertvector(lanes, Floats);
}
[[gnu::always_inline]] inline Floats load_lanes(const std::int16_t* n) {
  return to_float(Ints{n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7]});
}
[[gnu::always_inline]] inline void store_lanes(const Floats& x, std::int16_t* first) {
  const Int16s lanes = __builtin_convertvector(__builtin_convertvector(x, Ints), Int16s);
  std::memcpy(first, &lanes, sizeof lanes);
}

[[gnu::always_inline]] inline float sum_lanes(const Floats& x) {
  return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

// Returns the index of the maximum; the lowest index on a tie.
[[gnu::always_inline]] inline int find_max_lane(const Floats& x) {
  int lane = 0;
  float max_value = x[0];
  for (int other = 1; other < kLanes; ++other) {
    lane = x[other] > max_value ? other : lane;
    max_value = std::max(max_value, x[other]);
  }
  return lane;
}

// Returns the maximum in every lane.
[[gnu::always_inline]] inline Floats broadcast_max(const Floats& lanes) {
  Floats x = lanes, y{x[4], x[5], x[6], x[7], x[0], x[1], x[2], x[3]};
  x = x > y ? x : y, y = Floats{x[2], x[3], x[0], x[1], x[6], x[7], x[4], x[5]};
  x = x > y ? x : y, y = Floats{x[1], x[0], x[3], x[2], x[5], x[4], x[7], x[6]};
  return x > y ? x : y;
}

// A float's bit pattern is a piecewise linear approximation of its logarithm, in units of kLogUnit
// nats and up to an additive constant. The error is at most 0.03 nats.
inline constexpr float kLogUnit = std::numbers::ln2_v<float> * 0x1p-23f;
[[gnu::always_inline]] inline Floats approximate_log_linear(const Floats& x) {
  return to_float(reinterpret_cast<Ints>(x));
}

// Adds a quadratic correction to approximate_log_linear(), for an error of at most 0.006 nats.
[[gnu::always_inline]] inline Floats approximate_log_quadratic(const Floats& x) {
  constexpr float kQuadraticCoefficient = 0.3466f;
  const Floats mantissa = to_float(reinterpret_cast<Ints>(x) & ((1 << 23) - 1));
  return approximate_log_linear(x) +
         mantissa * (kQuadraticCoefficient - kQuadraticCoefficient * 0x1p-23f * mantissa);
}

// Returns the logarithm in nats, with the additive constant removed.
[[gnu::always_inline]] inline Floats approximate_log(const Floats& x) {
  return (approximate_log_quadratic(x) - (127 << 23)) * kLogUnit;
}

// The shift that makes added * log(n + shift) close to log((n + added)! / n!) for every n.
[[gnu::always_inline]] inline float compute_rising_shift(float added) {
  return 0.56f + 0.44f * added;
}

}  // namespace wellknit::sbm

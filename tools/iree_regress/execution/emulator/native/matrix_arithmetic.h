// How the matrix cores round. For 16-bit, 8-bit and xf32 inputs this is no sum of f32s:
//
// 1. Up to 8 exact products are aligned to the largest sum of two exponents among them, cut off 24
//    bits below it, and added. For 8-bit inputs the even and the odd products of 16 are summed so,
//    and the two sums are aligned again, rounding down.
// 2. That sum and the accumulator are aligned to the larger of their exponents, rounding down: the
//    sum to 32 bits and the accumulator to 24.
// 3. Their sum is rounded down to 32 significant bits, and then to the nearest f32.
//
// The model is that of MMA-Sim (Xie et al., 2025), which the tests compare it with.
#pragma once

#include <array>
#include <limits>

#include "numbers.h"

namespace emulator {

// How many results of one row are computed together.
constexpr u32 kColumns = 16;

// The terms of `kColumns` dot products. A value's unit is 2 to the power of its exponent, or 0 for
// a zero. `b` and `b_units` point to one value for each column.
struct Terms {
  const f32* a;
  const f32* a_units;
  const f32* const* b;
  const f32* const* b_units;
};

inline f64 reciprocal_of_unit(f64 unit) { return as_f64((u64{2046} << 52) - bits_of(unit)); }
inline f32 reciprocal_of_unit(f32 unit) { return as_f32((u32{254} << 23) - bits_of(unit)); }

// Step 1, for every `Stride`th of `Count` terms from `first` on. The sums count 2^-24 units.
// Real is f32 only if no product can leave its range.
template <class Real, u32 Count, u32 Stride>
[[gnu::always_inline]] inline void sum_products(const Terms& terms, u32 first,
                                                Real* __restrict units, i32* __restrict sums) {
  const Real least = sizeof(Real) == 4 ? 0x1p-100 : 0x1p-900;
  for (u32 j = 0; j < kColumns; ++j) {
    Real unit = 0;
#pragma GCC unroll 8
    for (u32 n = 0; n < Count; ++n) {
      const u32 k = first + n * Stride;
      const Real product = Real{terms.a_units[k]} * terms.b_units[k][j];
      unit = product > unit ? product : unit;
    }
    const Real scale = reciprocal_of_unit(unit > least ? unit : least) * Real{0x1p24};
    i32 sum = 0;
#pragma GCC unroll 8
    for (u32 n = 0; n < Count; ++n) {
      const u32 k = first + n * Stride;
      sum += static_cast<i32>(Real{terms.a[k]} * terms.b[k][j] * scale);
    }
    units[j] = unit;
    sums[j] = sum;
  }
}

// Steps 2 and 3. With `DropsTiny`, an accumulator far below the products counts as 0, not as -1 in
// the last place.
template <bool DropsTiny>
[[gnu::always_inline]] inline f32 accumulate(f64 sum, f64 sum_unit, f32 accumulator) {
  const f64 own_unit = as_f32(std::max(bits_of(accumulator) & kExponent, u32{1} << 23));
  const f64 unit = own_unit > sum_unit ? own_unit : sum_unit;
  const f64 scale = reciprocal_of_unit(unit);
  const f64 products = std::floor(sum * sum_unit * scale * 0x1p8);
  f64 kept = std::floor(accumulator * scale * 0x1p24);
  if (DropsTiny) kept = own_unit * scale < 0x1p-25 ? 0 : kept;
  const u64 total = bits_of((products + kept * 0x1p8) * unit * 0x1p-32);
  constexpr u64 kDropped = (u64{1} << 21) - 1;
  const u64 floored =
      (total + (static_cast<u64>(static_cast<i64>(total) >> 63) & kDropped)) & ~kDropped;
  const f32 result = static_cast<f32>(as_f64(floored));
  return (bits_of(accumulator) & kExponent) == kExponent ? accumulator : result;
}

// Adds `Count` terms from `first` on. None may be infinite or NaN.
template <class Real, u32 Count>
void add_products(const Terms& terms, u32 first, f32* __restrict accumulators) {
  std::array<Real, kColumns> units;
  std::array<i32, kColumns> sums;
  if constexpr (Count < 16) {
    sum_products<Real, Count, 1>(terms, first, units.data(), sums.data());
    for (u32 j = 0; j < kColumns; ++j) {
      accumulators[j] = accumulate<false>(sums[j], units[j], accumulators[j]);
    }
  } else {
    std::array<Real, kColumns> odd_units;
    std::array<i32, kColumns> odd_sums;
    sum_products<Real, 8, 2>(terms, first, units.data(), sums.data());
    sum_products<Real, 8, 2>(terms, first + 1, odd_units.data(), odd_sums.data());
    for (u32 j = 0; j < kColumns; ++j) {
      const f64 unit = units[j] > odd_units[j] ? units[j] : odd_units[j];
      const f64 scale = reciprocal_of_unit(unit);
      const f64 sum = std::floor(sums[j] * f64{units[j]} * scale) +
                      std::floor(odd_sums[j] * f64{odd_units[j]} * scale);
      accumulators[j] = accumulate<true>(sum, unit, accumulators[j]);
    }
  }
}

// The same for any terms, slowly. A product past the range of f32 counts as infinite.
template <u32 Count> void add_any_products(const Terms& terms, u32 first, f32* accumulators) {
  std::array<f32, kColumns> special{};
  std::array<f32, Count> a;
  std::array<std::array<f32, kColumns>, Count> b;
  std::array<const f32*, Count> b_rows;
  for (u32 n = 0; n < Count; ++n) {
    const f32 factor = terms.a[first + n];
    a[n] = std::isfinite(factor) ? factor : 0;
    b_rows[n] = b[n].data();
    for (u32 j = 0; j < kColumns; ++j) {
      const f64 product = f64{factor} * terms.b[first + n][j];
      const bool ordinary = std::abs(product) < 0x1p128;
      b[n][j] = ordinary ? terms.b[first + n][j] : 0;
      if (!ordinary) special[j] += static_cast<f32>(product);
    }
  }
  // An infinite or NaN accumulator passes through the sum unchanged.
  for (u32 j = 0; j < kColumns; ++j) {
    if (special[j] != 0) accumulators[j] += special[j];
  }
  add_products<f64, Count>({a.data(), terms.a_units + first, b_rows.data(), terms.b_units + first},
                           0, accumulators);
}

}  // namespace emulator

// What the floating-point instructions do to one lane. An f16 arrives and leaves as an f32, which
// has enough bits that rounding twice gives the same as rounding once.
#pragma once

#include <array>

#include "integer_operations.h"
#include "numbers.h"

namespace emulator::op {

template <class T> struct Format {
  using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;
  static constexpr int kMantissa = std::numeric_limits<T>::digits - 1;
  static constexpr int kBias = std::numeric_limits<T>::max_exponent - 1;
  static constexpr Bits kQuiet = Bits{1} << (kMantissa - 1);
  static constexpr T kInfinity = std::numeric_limits<T>::infinity();
  static constexpr T kLeastNormal = std::numeric_limits<T>::min();
  static constexpr int kDivisionScale = sizeof(T) == 4 ? 64 : 128;
};

template <class T> int biased_exponent(T a) {
  return static_cast<int>(bits_of(std::abs(a)) >> Format<T>::kMantissa);
}
template <class T> T quiet(T a) { return std::bit_cast<T>(bits_of(a) | Format<T>::kQuiet); }
template <class T> bool signals(T a) {
  return std::isnan(a) && (bits_of(a) & Format<T>::kQuiet) == 0;
}
template <class T> T invalid() { return quiet(-Format<T>::kInfinity); }

template <class T> T fused(T a, T b, T c) { return std::fma(a, b, c); }
// A sum of a product can need more bits than an f32 has, so it is rounded to odd.
inline f32 fused_f16(f32 a, f32 b, f32 c) {
  constexpr u64 kDropped = (u64{1} << 29) - 1;
  const u64 sum = bits_of(f64{a} * b + c);
  return static_cast<f32>(as_f64((sum | ((sum & kDropped) + kDropped)) & ~kDropped));
}
inline f32 mul_legacy(f32 a, f32 b) { return a == 0 || b == 0 ? 0 : a * b; }
// AMD does not say how this rounds. Here it rounds once.
inline f32 dot_f16(u32 a, u32 b, f32 c) {
  return static_cast<f32>(f64{from_f16(a)} * from_f16(b) +
                          f64{from_f16(a >> 16)} * from_f16(b >> 16) + c);
}

// A quiet NaN loses to a number, a signalling one wins, and -0 is less than +0.
template <class T, bool Least> T extreme(T a, T b) {
  const T of_equals = std::bit_cast<T>(Least ? bits_of(a) | bits_of(b) : bits_of(a) & bits_of(b));
  T result = (Least ? a < b : a > b) ? a : b;
  result = a == b ? of_equals : result;
  result = std::isnan(b) ? a : result;
  result = signals(b) ? quiet(b) : result;
  return signals(a) ? quiet(a) : result;
}
template <class T> T float_min(T a, T b) { return extreme<T, true>(a, b); }
template <class T> T float_max(T a, T b) { return extreme<T, false>(a, b); }
inline f32 float_min3(f32 a, f32 b, f32 c) { return float_min(float_min(a, b), c); }
inline f32 float_max3(f32 a, f32 b, f32 c) { return float_max(float_max(a, b), c); }
inline f32 float_med3(f32 a, f32 b, f32 c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return float_min3(a, b, c);
  return float_max(float_min(a, b), float_min(float_max(a, b), c));
}

// Whether the bit of `classes` is set that stands for the kind of number that `a` is.
template <class Bits, u32 Mantissa> bool is_of_class(Bits a, u32 classes) {
  constexpr Bits kMagnitude = static_cast<Bits>(~Bits{0}) >> 1;
  constexpr Bits kInfinity = kMagnitude >> Mantissa << Mantissa;
  const Bits magnitude = a & kMagnitude;
  const u32 size = magnitude == kInfinity       ? 3
                   : magnitude >> Mantissa != 0 ? 2
                   : magnitude != 0             ? 1
                                                : 0;
  const u32 of_number = a == magnitude ? 6 + size : 5 - size;
  return (classes >>
              (magnitude > kInfinity ? static_cast<u32>(a >> (Mantissa - 1)) & 1 : of_number) &
          1) != 0;
}

template <class T> T truncate(T a) { return std::trunc(a); }
template <class T> T ceiling(T a) { return std::ceil(a); }
template <class T> T floor(T a) { return std::floor(a); }
template <class T> T nearest(T a) { return std::nearbyint(a); }
template <class T, int Digits> T fraction(T a) {
  const T rest = a - std::floor(a);
  const T most = 1 - 1 / static_cast<T>(u64{1} << Digits);
  return rest > most ? most : rest;
}
template <class T, class Exponent> T scale(T a, Exponent exponent) {
  return std::ldexp(a, exponent);
}
template <class T> T mantissa(T a) {
  int ignored = 0;
  return std::frexp(a, &ignored);
}
template <class T, class Exponent> Exponent exponent(T a) {
  return static_cast<Exponent>(std::isfinite(a) && a != 0 ? std::ilogb(a) + 1 : 0);
}

// The hardware's are approximate. These are as exact as the host can make them.
template <class T> T reciprocal(T a) { return 1 / a; }
template <class T> T root(T a) { return std::sqrt(a); }
template <class T> T reciprocal_root(T a) { return static_cast<T>(1 / std::sqrt(f64{a})); }
inline f32 exp2(f32 a) { return static_cast<f32>(std::exp2(f64{a})); }
inline f32 log2(f32 a) { return static_cast<f32>(std::log2(f64{a})); }
// Of an angle in turns. Folded into a quarter turn, so that the zeros are exact.
inline f32 sine_of_turns(f64 turns) {
  const f64 angle = turns - std::nearbyint(turns);
  const f64 folded = std::abs(angle) > 0.25 ? std::copysign(0.5, angle) - angle : angle;
  return static_cast<f32>(std::sin(folded * 0x1.921fb54442d18p2));
}
inline f32 sine(f32 a) { return a == 0 ? a : sine_of_turns(a); }
inline f32 cosine(f32 a) { return sine_of_turns(f64{a} - std::nearbyint(a) + 0.25); }

// 53 bits of 2/pi, for reducing a large angle.
inline f64 part_of_two_over_pi(f64 angle, u32 part) {
  static constexpr std::array<u64, 19> kBits{
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
  const int first = static_cast<int>(part % 32) * 53 + std::max(biased_exponent(angle) - 1077, 0);
  u64 bits = 0;
  for (size_t i = first; i < static_cast<size_t>(first) + 53; ++i) {
    bits = bits << 1 | (i / 64 < kBits.size() ? kBits[i / 64] >> (63 - i % 64) & 1 : 0);
  }
  return std::ldexp(static_cast<f64>(bits),
                    -53 - first + (biased_exponent(angle) >= 1968 ? 128 : 0));
}

// The three steps around Newton's iteration for a quotient. The first scales `a`, which is one of
// the other two, away from the ends of the range, and says whether the quotient is then scaled.
template <class T> Carried<T> scale_for_division(T a, T denominator, T numerator) {
  using F = Format<T>;
  const T up = std::ldexp(T{1}, F::kDivisionScale);
  if (numerator == 0 || denominator == 0) return {invalid<T>(), false};
  if (biased_exponent(numerator) - biased_exponent(denominator) >= (sizeof(T) == 4 ? 96 : 768)) {
    return {a == denominator ? a * up : a, true};
  }
  if (std::abs(denominator) < F::kLeastNormal) return {a * up, false};
  const bool tiny_reciprocal = std::abs(denominator) > 1 / F::kLeastNormal;
  const bool tiny_quotient =
      std::abs(numerator) < std::abs(denominator) * static_cast<long double>(F::kLeastNormal);
  if (tiny_reciprocal) return {a == denominator || !tiny_quotient ? a / up : a, tiny_quotient};
  if (tiny_quotient) return {a == numerator ? a * up : a, true};
  return {biased_exponent(numerator) <= (sizeof(T) == 4 ? 23 : 53) ? a * up : a, false};
}

template <class T> T fused_and_scaled(T a, T b, T c, bool scaled) {
  if (!scaled) return std::fma(a, b, c);
  // In a wider type, so that a denormal is rounded at its own last place.
  const int shift = std::abs(c) >= 1 ? Format<T>::kDivisionScale : -Format<T>::kDivisionScale;
  return static_cast<T>(std::ldexp(fused<long double>(a, b, c), shift));
}

template <class T> T fix_quotient(T quotient, T denominator, T numerator) {
  using F = Format<T>;
  const T sign = std::signbit(denominator) == std::signbit(numerator) ? 1 : -1;
  if (std::isnan(numerator)) return quiet(numerator);
  if (std::isnan(denominator)) return quiet(denominator);
  if (denominator == 0 && numerator == 0) return invalid<T>();
  if (std::isinf(denominator) && std::isinf(numerator)) return invalid<T>();
  if (denominator == 0 || std::isinf(numerator)) return sign * F::kInfinity;
  if (std::isinf(denominator) || numerator == 0) return sign * 0;
  if (biased_exponent(numerator) - biased_exponent(denominator) < -F::kBias - F::kMantissa)
    return sign * 0;
  return sign * (std::isnan(quotient) ? F::kInfinity : std::abs(quotient));
}

template <class To, class From> To convert(From a) { return static_cast<To>(a); }
// Towards zero, saturating, and NaN gives 0.
template <class To, class From> To to_integer(From a) {
  constexpr f64 kLeast = std::numeric_limits<To>::min();
  constexpr f64 kMost = std::numeric_limits<To>::max();
  return static_cast<To>(min(max(std::isnan(a) ? 0 : f64{a}, kLeast), kMost));
}
inline i32 floor_to_integer(f32 a) { return to_integer<i32>(std::floor(a)); }
inline i32 round_half_up(f32 a) { return to_integer<i32>(std::floor(f64{a} + 0.5)); }
template <u32 Byte> f32 from_byte(u32 a) {
  return static_cast<f32>(static_cast<i32>(a >> (8 * Byte) & 0xff));
}
inline f32 sixteenths(u32 a) { return static_cast<f32>(sign_extend(a, 4)) / 16; }
inline u32 pack_f16(f32 a, f32 b) { return to_f16(a) | to_f16(b) << 16; }
template <class Small> f32 from_float8(u32 a) { return Small::widen(a); }
template <class Small> u64 from_float8_pair(u32 a) {
  return bits_of(Small::widen(a)) | u64{bits_of(Small::widen(a >> 8))} << 32;
}
template <class Small> u16 to_float8_pair(f32 a, f32 b) {
  return Small::narrow(a) | Small::narrow(b) << 8;
}

inline u32 add_f16_pairs(u32 a, u32 b) {
  return pack_f16(from_f16(a) + from_f16(b), from_f16(a >> 16) + from_f16(b >> 16));
}
inline u32 add_bf16_pairs(u32 a, u32 b) {
  return to_bf16(from_bf16(a) + from_bf16(b)) | to_bf16(from_bf16(a >> 16) + from_bf16(b >> 16))
                                                    << 16;
}

}  // namespace emulator::op

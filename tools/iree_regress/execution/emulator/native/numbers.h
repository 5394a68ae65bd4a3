// The number formats of the chip, and conversions between them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace emulator {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using f32 = float;
using f64 = double;

// What fresh memory and registers hold: a quiet NaN as f16, bf16, f32 and f64, and a wild index.
constexpr u32 kPoison = 0x7ffb7ffb;
constexpr u32 kSign = 0x80000000;
constexpr u32 kExponent = 0x7f800000;

inline u32 bits_of(f32 value) { return std::bit_cast<u32>(value); }
inline u64 bits_of(f64 value) { return std::bit_cast<u64>(value); }
inline f32 as_f32(u32 bits) { return std::bit_cast<f32>(bits); }
inline f64 as_f64(u64 bits) { return std::bit_cast<f64>(bits); }

// Bits `high` down to `low`, as the ISA writes them.
constexpr u32 field(u64 word, int high, int low) {
  return static_cast<u32>((word >> low) & ((u64{2} << (high - low)) - 1));
}
constexpr bool bit(u64 word, u32 position) { return ((word >> position) & 1) != 0; }
constexpr i32 sign_extend(u32 value, u32 width) {
  return static_cast<i32>(value << (32 - width)) >> (32 - width);
}
constexpr u64 round_up(u64 value, u64 step) { return (value + step - 1) / step * step; }

template <class T> T read_as(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T> void write_as(void* to, T value) { std::memcpy(to, &value, sizeof value); }

// Exact, and a signalling NaN stays one.
inline f32 from_f16(u32 bits) {
  const u32 magnitude = bits & 0x7fff;
  const u32 subnormal = bits_of(static_cast<f32>(static_cast<i32>(magnitude)) * 0x1p-24F);
  const u32 normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224 << 23 : 112 << 23);
  return as_f32((magnitude < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
}

// Rounds to `Mantissa` bits in the host's rounding mode, by adding a number whose last place is
// the one to round to. `Bias` is that of the narrow format's exponent.
template <u32 Mantissa, u32 Bias> f32 round_to_precision(f32 value) {
  const u32 exponent = std::min(std::max(field(bits_of(value), 30, 23), 128 - Bias), u32{150});
  const f32 shifter = as_f32((exponent + 23 - Mantissa) << 23 | (bits_of(value) & kSign));
  return (value + shifter) - shifter;
}

// The bits, without the sign, of a value that has been rounded. Too large a value gives more bits.
template <u32 Mantissa, u32 Bias> u32 narrow_magnitude(f32 rounded) {
  const u32 magnitude = bits_of(rounded) & ~kSign;
  const u32 least_normal = (128 - Bias) << 23;
  const f32 steps = as_f32(std::min(magnitude, least_normal)) * (1U << (Bias - 1 + Mantissa));
  const u32 normal = (magnitude >> (23 - Mantissa)) - ((127 - Bias) << Mantissa);
  return magnitude < least_normal ? static_cast<u32>(static_cast<i32>(steps)) : normal;
}

// In the host's rounding mode.
inline u32 to_f16(f32 value) {
  // Overflowing in f32 gives infinity or the largest number, whichever the mode asks for.
  const f32 rounded = round_to_precision<10, 15>(value) * 0x1p112F * 0x1p-112F;
  const u32 number = std::min(narrow_magnitude<10, 15>(rounded), u32{0x7c00});
  const u32 nan = 0x7e00 | field(bits_of(value), 22, 13);
  return ((bits_of(value) & ~kSign) > kExponent ? nan : number) | (bits_of(value) & kSign) >> 16;
}

inline f32 from_bf16(u32 bits) { return as_f32(bits << 16); }

inline u32 to_bf16(f32 value) {
  const u32 bits = bits_of(value);
  return std::isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// The 8-bit formats have no infinity and no negative zero: 0x80 is their one NaN.
template <u32 Mantissa, u32 Bias> struct Float8 {
  static f32 widen(u32 bits) {
    const u32 magnitude = bits & 0x7f;
    const f32 step = 1.0F / (1U << (Bias - 1 + Mantissa));
    const u32 subnormal = bits_of(static_cast<f32>(static_cast<i32>(magnitude)) * step);
    const u32 normal = (magnitude << (23 - Mantissa)) + ((127 - Bias) << 23);
    const u32 number = (magnitude >> Mantissa == 0 ? subnormal : normal) | (bits & 0x80) << 24;
    return as_f32((bits & 0xff) == 0x80 ? 0xffc00000 : number);
  }

  static u32 narrow(f32 value) {
    const u32 magnitude =
        narrow_magnitude<Mantissa, Bias>(round_to_precision<Mantissa, Bias>(value));
    const u32 sign = magnitude == 0 ? 0 : (bits_of(value) & kSign) >> 24;
    return magnitude > 0x7f ? 0x80 : magnitude | sign;
  }
};
using Fp8 = Float8<3, 8>;
using Bf8 = Float8<2, 16>;

}  // namespace emulator

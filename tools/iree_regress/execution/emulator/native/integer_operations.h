// What the integer and bitwise instructions do to one lane, or to scalar registers.
#pragma once

#include <limits>
#include <type_traits>

#include "numbers.h"

namespace emulator::op {

template <class T> struct Carried {
  T value;
  bool carry;
};

struct LaneId {
  u32 number;
};

template <class T> constexpr u32 kWidth = 8 * sizeof(T);

template <class T> T move(T a) { return a; }
template <class T> T add(T a, T b) { return a + b; }
template <class T> T sub(T a, T b) { return a - b; }
template <class T> T sub_reversed(T a, T b) { return b - a; }
template <class T> T mul(T a, T b) { return a * b; }
template <class T> T mad(T a, T b, T c) { return a * b + c; }
template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
template <class T> T min3(T a, T b, T c) { return min(min(a, b), c); }
template <class T> T max3(T a, T b, T c) { return max(max(a, b), c); }
template <class T> T med3(T a, T b, T c) { return max(min(a, b), min(max(a, b), c)); }
inline u32 add3(u32 a, u32 b, u32 c) { return a + b + c; }
inline i32 absolute(i32 a) { return a < 0 ? -a : a; }
inline i32 absolute_difference(i32 a, i32 b) { return absolute(a - b); }
inline u32 add_difference(u32 a, u32 b, u32 c) { return max(a, b) - min(a, b) + c; }

template <class T> T saturate(i64 a) {
  return static_cast<T>(
      min<i64>(max<i64>(a, std::numeric_limits<T>::min()), std::numeric_limits<T>::max()));
}
template <class T> T add_saturating(T a, T b) { return saturate<T>(i64{a} + b); }
template <class T> T sub_saturating(T a, T b) { return saturate<T>(i64{a} - b); }
template <class T> T sub_reversed_saturating(T a, T b) { return saturate<T>(i64{b} - a); }
template <class T> T mad_saturating(T a, T b, T c) { return saturate<T>(i64{a} * b + c); }
template <class T, class Wide> u32 pack_saturating(Wide a, Wide b) {
  return static_cast<u16>(saturate<T>(a)) | static_cast<u32>(saturate<T>(b)) << 16;
}

template <class T> T mul_high(T a, T b) { return static_cast<T>(i64{a} * b >> 32); }
template <class T> T low24(T a) { return a << 8 >> 8; }
template <class T> T mul24(T a, T b) { return low24(a) * low24(b); }
template <class T> T mul24_high(T a, T b) { return mul_high(low24(a), low24(b)); }
template <class T> T mad24(T a, T b, T c) { return mul24(a, b) + c; }
template <class Short> u32 mad_widening(Short a, Short b, u32 c) { return a * b + c; }

inline Carried<u32> add_with_carry(u32 a, u32 b, bool carry) {
  const u32 sum = a + b + (carry ? 1 : 0);
  return {sum, ((a & b) | ((a | b) & ~sum)) >> 31 != 0};
}
inline Carried<u32> sub_with_borrow(u32 a, u32 b, bool borrow) {
  const u32 difference = a - b - (borrow ? 1 : 0);
  return {difference, ((~a & b) | ((~a | b) & difference)) >> 31 != 0};
}
inline Carried<u32> sub_reversed_with_borrow(u32 a, u32 b, bool borrow) {
  return sub_with_borrow(b, a, borrow);
}
inline Carried<u32> add_carrying(u32 a, u32 b) { return add_with_carry(a, b, false); }
inline Carried<u32> sub_borrowing(u32 a, u32 b) { return sub_with_borrow(a, b, false); }
inline Carried<u32> sub_reversed_borrowing(u32 a, u32 b) { return sub_borrowing(b, a); }
inline Carried<i32> add_overflowing(i32 a, i32 b) { return {a + b, i64{a} + b != a + b}; }
inline Carried<i32> sub_overflowing(i32 a, i32 b) { return {a - b, i64{a} - b != a - b}; }
template <class T> Carried<T> min_choosing(T a, T b) { return {min(a, b), a < b}; }
template <class T> Carried<T> max_choosing(T a, T b) { return {max(a, b), a >= b}; }
template <u32 Shift> Carried<u32> shift_add_carrying(u32 a, u32 b) {
  const u64 sum = (u64{a} << Shift) + b;
  return {static_cast<u32>(sum), sum >> 32 != 0};
}
// The carry is bit 64 of the exact result.
inline Carried<u64> mad_u64(u32 a, u32 b, u64 c) { return {u64{a} * b + c, u64{a} * b + c < c}; }
inline Carried<i64> mad_i64(i32 a, i32 b, i64 c) {
  const i64 product = i64{a} * b;
  return {product + c, ((product & c) | ((product | c) & (product + c))) < 0};
}

// A product of `Bits`-bit pieces, which are signed if T is.
template <class T, u32 Bits> i64 sum_of_products(T a, T b) {
  i64 sum = 0;
#pragma GCC unroll 8
  for (u32 left = 0; left < 32; left += Bits)
    sum += (a << left >> (32 - Bits)) * (b << left >> (32 - Bits));
  return sum;
}
template <class T, u32 Bits> T dot(T a, T b, T c) {
  return static_cast<T>(sum_of_products<T, Bits>(a, b) + c);
}
template <class T, u32 Bits> T dot_saturating(T a, T b, T c) {
  return saturate<T>(sum_of_products<T, Bits>(a, b) + c);
}

template <class T> T bit_not(T a) { return ~a; }
template <class T> T bit_and(T a, T b) { return a & b; }
template <class T> T bit_or(T a, T b) { return a | b; }
template <class T> T bit_xor(T a, T b) { return a ^ b; }
template <class T> T nand(T a, T b) { return ~(a & b); }
template <class T> T nor(T a, T b) { return ~(a | b); }
template <class T> T xnor(T a, T b) { return ~(a ^ b); }
template <class T> T and_not_first(T a, T b) { return ~a & b; }
template <class T> T and_not_second(T a, T b) { return a & ~b; }
template <class T> T or_not_first(T a, T b) { return ~a | b; }
template <class T> T or_not_second(T a, T b) { return a | ~b; }
inline u32 or3(u32 a, u32 b, u32 c) { return a | b | c; }
inline u32 and_or(u32 a, u32 b, u32 c) { return (a & b) | c; }
inline u32 xor_add(u32 a, u32 b, u32 c) { return (a ^ b) + c; }
inline u32 insert_bits(u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); }
template <class T> T first_if(T a, T b, bool condition) { return condition ? a : b; }
inline u32 second_if(u32 a, u32 b, bool condition) { return condition ? b : a; }

template <class T> T shift_left(T a, u32 count) { return a << count % kWidth<T>; }
template <class T> T shift_right(T a, u32 count) { return a >> count % kWidth<T>; }
template <class T, class Count = u32> T shift_left_reversed(Count count, T a) {
  return shift_left(a, count);
}
template <class T, class Count = u32> T shift_right_reversed(Count count, T a) {
  return shift_right(a, count);
}
inline u32 shift_add(u32 a, u32 count, u32 c) { return shift_left(a, count) + c; }
inline u64 shift_add_64(u64 a, u32 count, u64 c) { return (a << count % 8) + c; }
inline u32 add_shift(u32 a, u32 b, u32 count) { return shift_left(a + b, count); }
inline u32 shift_or(u32 a, u32 count, u32 c) { return shift_left(a, count) | c; }
inline u32 align_bits(u32 high, u32 low, u32 count) {
  return static_cast<u32>((u64{high} << 32 | low) >> count % 32);
}
inline u32 align_bytes(u32 high, u32 low, u32 count) { return align_bits(high, low, 8 * count); }
template <class T> T bit_mask(u32 width, u32 offset) {
  return shift_left(shift_left(T{1}, width) - 1, offset);
}

template <class T> T keep_low_bits(T a, u32 width) {
  const u32 spare = (kWidth<T> - min(width, kWidth<T>)) % kWidth<T>;
  return width == 0 ? 0 : a << spare >> spare;
}
template <class T> T extract_bits(T a, u32 offset, u32 width) {
  return keep_low_bits(shift_right(a, offset), width % 32);
}
template <class T> T extract_field(T a, u32 where) {
  return keep_low_bits(shift_right(a, where), field(where, 22, 16));
}
template <u32 Width> i32 extend(u32 a) { return sign_extend(a, Width); }
template <u32 LowShift, u32 HighShift> u32 pack_halves(u32 a, u32 b) {
  return (a >> LowShift & 0xffff) | b >> HighShift << 16;
}

// Each byte of `selectors` picks a byte of the pair, the sign of a word, or a constant.
inline u32 permute_bytes(u32 high, u32 low, u32 selectors) {
  u32 result = 0;
#pragma GCC unroll 4
  for (u32 shift = 0; shift < 32; shift += 8) {
    const u32 selector = selectors >> shift & 0xff;
    const u32 byte = (selector < 4 ? low : high) >> (selector % 4 * 8);
    const u32 sign = -((selector < 10 ? low : high) >> (15 + selector % 2 * 16) & 1);
    const u32 constant = selector == 12 ? 0 : 0xff;
    result |= ((selector < 8 ? byte : selector < 12 ? sign : constant) & 0xff) << shift;
  }
  return result;
}

template <class T> T reverse_bits(T a) {
  T result = 0;
  for (u32 i = 0; i < kWidth<T>; ++i) result = result << 1 | (a >> i & 1);
  return result;
}
template <class T> u32 count_ones(T a) { return std::popcount(a); }
template <class T> u32 count_zeros(T a) { return std::popcount(~a); }
inline u32 add_ones(u32 a, u32 b) { return count_ones(a) + b; }
template <u32 FirstLane> u32 add_ones_below(u32 mask, u32 b, LaneId lane) {
  return add_ones(static_cast<u32>(((u64{1} << lane.number) - 1) >> FirstLane) & mask, b);
}
template <class T> i32 first_one(T a) { return a == 0 ? -1 : std::countr_zero(a); }
template <class T> i32 first_zero(T a) { return first_one(~a); }
template <class T> i32 leading_zeros(T a) { return a == 0 ? -1 : std::countl_zero(a); }
template <class T> i32 leading_signs(T a) {
  return leading_zeros<std::make_unsigned_t<T>>(a < 0 ? ~a : a);
}
template <class T> T clear_bit(u32 position, T a) { return a & ~shift_left(T{1}, position); }
template <class T> T set_bit(u32 position, T a) { return a | shift_left(T{1}, position); }

// A vector comparison's predicate is the set of relations for which it holds.
enum Relation : u8 { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };
template <class T> u32 relation(T a, T b) {
  return a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered;
}
template <class T, u32 Relations> Carried<T> compare(T a, T b) {
  return {0, (relation(a, b) & Relations) != 0};
}
template <class T, u32 Wanted> Carried<T> compare_bit(T a, u32 position) {
  return {0, (shift_right(a, position) & 1) == Wanted};
}

// Atomics, of the old value and the data.
template <class T> T exchange(T /*old*/, T data) { return data; }
template <class T> T store_if_equal(T old, T data, T expected) {
  return old == expected ? data : old;
}
template <class T> T if_equal_store(T old, T expected, T data) {
  return store_if_equal(old, data, expected);
}
template <class T> T increment(T old, T limit) { return old >= limit ? 0 : old + 1; }
template <class T> T decrement(T old, T limit) { return old == 0 || old > limit ? limit : old - 1; }

}  // namespace emulator::op

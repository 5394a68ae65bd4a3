// Makes rows of the table of instructions. An operation's C++ signature gives the types of the
// instruction's operands.
#pragma once

#include <utility>

#include "float_operations.h"
#include "integer_operations.h"
#include "wave.h"

namespace emulator {

template <class T>
constexpr Type kTypeOf = std::is_same_v<T, bool>         ? Type::Bit
                         : std::is_same_v<T, op::LaneId> ? Type::LaneId
                         : std::is_same_v<T, f32>        ? Type::F32
                         : std::is_same_v<T, f64>        ? Type::F64
                         : std::is_same_v<T, i64>        ? Type::I64
                         : sizeof(T) == 8                ? Type::B64
                         : sizeof(T) == 2                ? Type::B16
                                                         : Type::B32;

template <class T> [[gnu::always_inline]] inline T from_bits(u32 low, const u32* high) {
  if constexpr (sizeof(T) == 8) {
    return __builtin_bit_cast(T, u64{*high} << 32 | low);
  } else if constexpr (sizeof(T) == 4) {
    return __builtin_bit_cast(T, low);
  } else {
    return static_cast<T>(low);
  }
}

template <class T> [[gnu::always_inline]] inline u64 to_bits(T value) {
  if constexpr (sizeof(T) == 8) {
    return __builtin_bit_cast(u64, value);
  } else if constexpr (sizeof(T) == 4) {
    return __builtin_bit_cast(u32, value);
  } else {
    return static_cast<u16>(value);
  }
}

template <class T> struct Returned {
  using Value = T;
  static constexpr u32 kTraits = 0;
  static ScalarResult split(T value) { return {to_bits(value), false}; }
};

template <class T> struct Returned<op::Carried<T>> {
  using Value = T;
  static constexpr u32 kTraits = kCarries;
  static ScalarResult split(op::Carried<T> result) { return {to_bits(result.value), result.carry}; }
};

template <class Function> struct Signature;

template <class Result, class... Sources> struct Signature<Result (*)(Sources...)> {
  using Out = Returned<Result>;
  using Positions = std::index_sequence_for<Sources...>;

  static constexpr Opcode row(Encoding encoding, u16 number, const char* name, Executor execute,
                              u32 traits) {
    return {encoding,
            number,
            name,
            execute,
            traits | Out::kTraits,
            kTypeOf<typename Out::Value>,
            {kTypeOf<Sources>...}};
  }

  template <auto Operation, size_t... I>
  [[gnu::flatten]] static void each_lane(u32* __restrict result, const u32* const* sources) {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      const ScalarResult out = Out::split(
          Operation(from_bits<Sources>(sources[I][lane], sources[I] + lane + kLanes)...));
      result[lane] = static_cast<u32>(out.value);
      if constexpr (sizeof(typename Out::Value) == 8)
        result[lane + kLanes] = static_cast<u32>(out.value >> 32);
      if constexpr (Out::kTraits != 0) result[lane + 2 * kLanes] = out.carry ? 1 : 0;
    }
  }

  template <auto Operation, size_t... I> static ScalarResult once(const u64* sources) {
    const std::array<u32, sizeof...(I)> high{static_cast<u32>(sources[I] >> 32)...};
    return Out::split(Operation(from_bits<Sources>(static_cast<u32>(sources[I]), &high[I])...));
  }

  template <auto Operation, size_t... I>
  static constexpr LaneFunction for_lanes(std::index_sequence<I...> /*positions*/) {
    return each_lane<Operation, I...>;
  }

  template <auto Operation, size_t... I>
  static constexpr ScalarFunction for_scalars(std::index_sequence<I...> /*positions*/) {
    return once<Operation, I...>;
  }
};

template <auto Operation> using SignatureOf = Signature<decltype(Operation)>;

template <auto Operation>
constexpr LaneFunction kOnLanes = SignatureOf<Operation>::template for_lanes<Operation>(
    typename SignatureOf<Operation>::Positions{});

template <auto Operation>
constexpr ScalarFunction kOnScalars = SignatureOf<Operation>::template for_scalars<Operation>(
    typename SignatureOf<Operation>::Positions{});

template <auto Operation>
constexpr Opcode salu(Encoding encoding, u16 number, const char* name, u32 traits = 0,
                      Executor execute = execute_scalar) {
  Opcode row = SignatureOf<Operation>::row(encoding, number, name, execute, traits);
  row.scalar = kOnScalars<Operation>;
  return row;
}

// A comparison of a register with SOPK's immediate, which writes only SCC.
template <class T, u32 Relations> constexpr Opcode compare_immediate(u16 number, const char* name) {
  Opcode row = salu<op::compare<T, Relations>>(Encoding::Sopk, number, name,
                                               std::is_signed_v<T> ? u32{kSigned} : 0);
  row.result = Type::None;
  return row;
}

// `Saturating` is the operation on integers when the instruction has `clamp`.
template <auto Operation, auto Saturating = nullptr>
constexpr Opcode valu(Encoding encoding, u16 number, const char* name, u32 traits = 0) {
  const Executor execute = (traits & kPacked) != 0 ? execute_packed : execute_vector;
  Opcode row = SignatureOf<Operation>::row(encoding, number, name, execute, traits);
  row.lanes = kOnLanes<Operation>;
  if constexpr (!std::is_null_pointer_v<decltype(Saturating)>)
    row.saturating = kOnLanes<Saturating>;
  return row;
}

// The same row with f16 in place of f32.
constexpr Opcode half(Opcode row) {
  if (row.result == Type::F32) row.result = Type::F16;
  for (Type& type : row.sources) type = type == Type::F32 ? Type::F16 : type;
  return row;
}

// The same row with other types. None keeps a type.
constexpr Opcode typed(Type result, std::array<Type, 2> sources, Opcode row) {
  if (result != Type::None) row.result = result;
  for (size_t i = 0; i < sources.size(); ++i) {
    if (sources[i] != Type::None) row.sources[i] = sources[i];
  }
  return row;
}

// An instruction with an executor of its own.
constexpr Opcode special(Encoding encoding, u16 number, const char* name, Executor execute,
                         Type result = Type::None, std::array<Type, 4> sources = {},
                         u32 traits = 0) {
  return {encoding, number, name, execute, traits, result, sources};
}

constexpr Opcode memory(Encoding encoding, u16 number, const char* name, Access access, u8 bytes,
                        u32 traits = 0) {
  const Executor execute = encoding == Encoding::Smem ? load_scalars
                           : encoding == Encoding::Ds ? access_lds
                                                      : access_memory;
  Opcode row{encoding, number, name, execute, traits};
  row.access = access;
  row.bytes = bytes;
  return row;
}

template <auto Operation>
constexpr Opcode atomic(Encoding encoding, u16 number, const char* name, u32 traits = 0) {
  const Opcode types = SignatureOf<Operation>::row(encoding, number, name, nullptr, 0);
  if (types.sources[2] != Type::None) traits |= kTwoValues;
  Opcode row = memory(encoding, number, name, Access::Atomic, 4 * dwords_of(types.result), traits);
  row.scalar = kOnScalars<Operation>;
  return row;
}

constexpr Opcode permute(u16 number, const char* name, Executor execute, Type data) {
  Opcode row = special(Encoding::Ds, number, name, execute, Type::B32, {Type::B32, data}, kReturns);
  row.bytes = 4;
  return row;
}

constexpr Opcode mfma(u16 number, const char* name, MatrixShape shape, u32 traits = 0) {
  Opcode row{Encoding::Vop3p, number, name, multiply_matrices, traits};
  row.shape = shape;
  return row;
}

}  // namespace emulator

// Executes MFMA and SMFMAC: which lane holds which element. They ignore EXEC and MODE.
#include "matrix_arithmetic.h"
#include "wave.h"

namespace emulator {
namespace {

constexpr u32 kMostItems = 16;  // that one lane holds of A or B
constexpr u32 kMostDepth = 64;
constexpr u32 kMostResultDwords = 32;

// Row n has each lane's nth element. The padding lets `kColumns` be read from any lane on.
template <class T> using Items = std::array<T, kMostItems * kLanes + kColumns>;

template <u32 Bits, class T, class Widen>
void unpack(const u32* __restrict rows, u32 count, T* __restrict items, Widen widen) {
  for (u32 n = 0; n < count; ++n) {
    const u32* row = rows + size_t{n} * Bits / 32 * kLanes;
    const u32 shift = n * Bits % 32;
    T* to = items + size_t{n} * kLanes;
    for (u32 lane = 0; lane < kLanes; ++lane) to[lane] = widen(row[lane] >> shift);
  }
}

void unpack_floats(const u32* rows, Element element, u32 count, f32* items) {
  switch (element) {
    case Element::F16: return unpack<16>(rows, count, items, [](u32 x) { return from_f16(x); });
    case Element::Bf16: return unpack<16>(rows, count, items, [](u32 x) { return from_bf16(x); });
    case Element::Fp8: return unpack<8>(rows, count, items, [](u32 x) { return Fp8::widen(x); });
    case Element::Bf8: return unpack<8>(rows, count, items, [](u32 x) { return Bf8::widen(x); });
    case Element::I8:
      return unpack<8>(rows, count, items,
                       [](u32 x) { return static_cast<f32>(sign_extend(x, 8)); });
    case Element::Xf32:
      return unpack<32>(rows, count, items, [](u32 x) { return as_f32(x >> 13 << 13); });
    default: return unpack<32>(rows, count, items, [](u32 x) { return as_f32(x); });
  }
}

u32 least_normal(Element element) {
  switch (element) {
    case Element::F16: return bits_of(0x1p-14F);
    case Element::Fp8: return bits_of(0x1p-7F);
    case Element::Bf8: return bits_of(0x1p-15F);
    default: return bits_of(0x1p-126F);
  }
}

// A or B.
struct Factor {
  alignas(64) Items<f32> values;
  alignas(64) Items<f32> units;
  u32 items;      // in each lane
  bool moderate;  // so that every product, and its scaled form, is an exact and finite f32

  Factor(Wave& wave, const Operand& operand, Element element)
      : items(operand.dwords * 4 / element_bytes(element)) {
    unpack_floats(wave.row(operand.index), element, items, values.data());
    const u32 least = least_normal(element);
    const u32 count = items * kLanes;
    u32 extreme = 0;
    for (u32 n = 0; n < count; ++n) {
      const u32 bits = bits_of(values[n]) & ~kSign;
      const u32 unit = std::max(bits & kExponent, least);
      const u32 nonzero = -std::min(bits, u32{1});
      extreme |= unit - bits_of(0x1p-48F) > u32{96} << 23 ? nonzero : 0;
      units[n] = as_f32(unit == kExponent ? 0 : unit & nonzero);
    }
    moderate = extreme == 0;
    std::fill_n(&values[count], kColumns, 0.0F);
    std::fill_n(&units[count], kColumns, 0.0F);
  }
};

// Where element k of row or column `line` is in a factor's items, counting lines through all
// blocks.
u32 item_index(u32 k, u32 line, u32 items, u32 lines) {
  return (k & (items - 1)) * kLanes + (k >> std::countr_zero(items)) * lines + line;
}

// Where a row of the result starts, counting through the lanes of its registers. A lane holds four
// rows that follow each other, and groups of lanes hold the next ones.
u32 result_index(u32 line, u32 size) {
  const u32 along = line / 4 * size;
  return (along / kLanes * 4 + line % 4) * kLanes + along % kLanes;
}

using AddTerms = void (*)(const Terms&, u32 first, f32* accumulators);

void add_one_fused(const Terms& terms, u32 k, f32* __restrict accumulators) {
  const f32 a = terms.a[k];
  const f32* b = terms.b[k];
  for (u32 j = 0; j < kColumns; ++j) accumulators[j] = std::fma(a, b[j], accumulators[j]);
}

// The accumulators hold the bits of integers. Four products of bytes are exact in f32.
void add_four_integers(const Terms& terms, u32 first, f32* __restrict accumulators) {
  const f32* a = terms.a + first;
  const f32* const* b = terms.b + first;
  for (u32 j = 0; j < kColumns; ++j) {
    const f32 sum = a[0] * b[0][j] + a[1] * b[1][j] + a[2] * b[2][j] + a[3] * b[3][j];
    accumulators[j] = as_f32(bits_of(accumulators[j]) + static_cast<i32>(sum));
  }
}

struct Adder {
  AddTerms add;
  u32 step;
};

Adder adder_for(Element element, u32 depth, bool moderate) {
  if (element == Element::F32) return {add_one_fused, 1};
  if (element == Element::I8) return {add_four_integers, 4};
  if (element_bytes(element) == 1)
    return {moderate ? add_products<f32, 16> : add_any_products<16>, 16};
  if (element == Element::Xf32 || depth == 4)
    return {moderate ? add_products<f32, 4> : add_any_products<4>, 4};
  return {moderate ? add_products<f32, 8> : add_any_products<8>, 8};
}

// A sparse A holds two of every four elements, and two bits for each say which.
u32 dense_position(Wave& wave, const Instruction& in, u32 k, u32 index, u32 items) {
  const u32 positions = wave.row(in.sources[2].index)[index % kLanes];
  return k / 2 * 4 + (positions >> (2 * (in.immediate * items + index / kLanes)) & 3);
}

void multiply_narrow(Wave& wave, const Instruction& in, u32* result) {
  const MatrixShape& shape = in.opcode->shape;
  const Factor a(wave, in.sources[0], shape.a);
  const Factor b(wave, in.sources[1], shape.b);
  const bool sparse = in.has(kSparse);
  const u32 size = shape.size;
  const u32 lines = size * shape.blocks;
  const u32 depth = sparse ? shape.depth / 2 : shape.depth;
  const Adder adder = adder_for(shape.a, depth, a.moderate && b.moderate);
  std::array<f32, kMostDepth> a_values;
  std::array<f32, kMostDepth> a_units;
  std::array<const f32*, kMostDepth> b_values;
  std::array<const f32*, kMostDepth> b_units;
  const Terms terms{a_values.data(), a_units.data(), b_values.data(), b_units.data()};
  const auto take_b = [&](u32 k, u32 position, u32 column) {
    const u32 index = item_index(position, column, b.items, lines);
    b_values[k] = &b.values[index];
    b_units[k] = &b.units[index];
  };
  // Columns, like lines, are counted through all blocks.
  for (u32 column = 0; column < lines; column += std::min(size, kColumns)) {
    const u32 block_start = column / size * size;
    for (u32 k = 0; k < depth; ++k) take_b(k, k, column);
    for (u32 line = block_start; line < block_start + size; ++line) {
      for (u32 k = 0; k < depth; ++k) {
        const u32 index = item_index(k, line, a.items, lines);
        a_values[k] = a.values[index];
        a_units[k] = a.units[index];
        if (sparse) take_b(k, dense_position(wave, in, k, index, a.items), column);
      }
      u32* row = result + result_index(line, size) + (column - block_start);
      alignas(64) std::array<f32, kColumns> sums;
      std::memcpy(sums.data(), row, sizeof sums);
      for (u32 k = 0; k < depth; k += adder.step) adder.add(terms, k, sums.data());
      if (size < kColumns) {
        std::memcpy(row, sums.data(), 4 * sizeof(f32));
      } else {
        std::memcpy(row, sums.data(), sizeof sums);
      }
    }
  }
}

// 16x16x4, in which a lane holds every fourth row of the result.
void multiply_f64(Wave& wave, const Instruction& in, u32* result) {
  const auto at = [](const u32* rows, u32 lane) {
    return as_f64(u64{rows[lane + kLanes]} << 32 | rows[lane]);
  };
  const u32* a = wave.row(in.sources[0].index);
  const u32* b = wave.row(in.sources[1].index);
  for (u32 i = 0; i < 16; ++i) {
    u32* rows = result + size_t{i} / 4 * 2 * kLanes;
    for (u32 j = 0; j < 16; ++j) {
      const u32 lane = i % 4 * 16 + j;
      f64 sum = at(rows, lane);
      for (u32 k = 0; k < 4; ++k) sum = std::fma(at(a, 16 * k + i), at(b, 16 * k + j), sum);
      rows[lane] = static_cast<u32>(bits_of(sum));
      rows[lane + kLanes] = static_cast<u32>(bits_of(sum) >> 32);
    }
  }
}

}  // namespace

u32 element_bytes(Element element) {
  constexpr std::array<u32, 8> kBytes{8, 4, 4, 2, 2, 1, 1, 1};
  return kBytes[static_cast<size_t>(element)];
}

void multiply_matrices(Wave& wave, const Instruction& in) {
  alignas(64) std::array<u32, kMostResultDwords * kLanes + kColumns> result;
  const size_t count = size_t{in.result.dwords} * kLanes;
  const bool wide = in.opcode->shape.a == Element::F64;
  const Operand& addend = in.has(kSparse) ? in.result : in.sources[2];
  if (addend.kind == Operand::Vector) {
    std::copy_n(wave.row(addend.index), count, result.data());
  } else {
    for (size_t row = 0; row < in.result.dwords; ++row) {
      std::fill_n(&result[row * kLanes], kLanes,
                  static_cast<u32>(addend.value >> (wide ? row % 2 * 32 : 0)));
    }
  }
  std::fill_n(&result[count], kColumns, 0);
  (wide ? multiply_f64 : multiply_narrow)(wave, in, result.data());
  std::copy_n(result.data(), count, wave.row(in.result.index));
}

}  // namespace emulator

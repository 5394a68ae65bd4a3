// Executes the vector ALU: everything around an operation, such as modifiers, modes and EXEC.
// The operation itself is the table's, and sees f16 as f32.
#include <cfenv>

#include "wave.h"

namespace emulator {
namespace {

// Low dwords, high dwords and carries.
struct alignas(64) Rows {
  std::array<u32, size_t{3} * kLanes> values;

  u32* low() { return values.data(); }
  u32* high() { return low() + kLanes; }
  u32* carries() { return high() + kLanes; }
};

template <class Change> void change_each(u32* __restrict row, Change change) {
  for (u32 lane = 0; lane < kLanes; ++lane) row[lane] = change(row[lane]);
}

void spread_bits(u32* __restrict row, u64 bits) {
  for (u32 lane = 0; lane < 32; ++lane) {
    row[lane] = static_cast<u32>(bits) >> lane & 1;
    row[lane + 32] = static_cast<u32>(bits >> 32) >> lane & 1;
  }
}

u64 gather_bits(const u32* row, u32 wanted) {
  u32 low = 0;
  u32 high = 0;
  for (u32 lane = 0; lane < 32; ++lane) {
    low |= std::min(row[lane] & wanted, u32{1}) << lane;
    high |= std::min(row[lane + 32] & wanted, u32{1}) << lane;
  }
  return u64{high} << 32 | low;
}

u32 part_width(Part part) { return part < Part::Word0 ? 8 : 16; }
u32 part_shift(Part part) { return static_cast<u32>(part) % 4 * part_width(part); }

void flush_denormals(Rows& rows, Type type) {
  if (type == Type::F64) {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      if ((rows.high()[lane] & 0x7ff00000) != 0) continue;
      rows.high()[lane] &= kSign;
      rows.low()[lane] = 0;
    }
    return;
  }
  const u32 exponent = type == Type::F16 ? 0x7c00 : kExponent;
  const u32 sign = type == Type::F16 ? 0x8000 : kSign;
  change_each(rows.low(), [=](u32 bits) { return (bits & exponent) == 0 ? bits & sign : bits; });
}

void copy_operand(Wave& wave, const Operand& operand, Rows& rows) {
  if (operand.kind == Operand::Vector) {
    std::memcpy(rows.low(), wave.row(operand.index), sizeof(u32) * kLanes);
    if (operand.dwords == 2)
      std::memcpy(rows.high(), wave.row(operand.index + 1), sizeof(u32) * kLanes);
  } else if (operand.kind == Operand::LaneId) {
    for (u32 lane = 0; lane < kLanes; ++lane) rows.low()[lane] = lane;
  } else if (const u64 value = wave.read(operand); operand.type == Type::Bit) {
    spread_bits(rows.low(), value);
  } else {
    std::fill_n(rows.low(), kLanes, static_cast<u32>(value));
    if (operand.dwords == 2) std::fill_n(rows.high(), kLanes, static_cast<u32>(value >> 32));
  }
}

void apply_modifiers(const Wave& wave, const Instruction& in, const Operand& operand, Rows& rows) {
  if (operand.part != Part::Dword) {
    const u32 right = 32 - part_width(operand.part);
    const u32 left = right - part_shift(operand.part);
    const u32 kept = operand.sign_extends ? ~u32{0} : ~u32{0} >> right;
    change_each(rows.low(),
                [=](u32 bits) { return (static_cast<i32>(bits << left) >> right) & kept; });
  }
  if (!is_float(operand.type)) return;
  if (operand.abs || operand.neg) {
    const u32 sign = operand.type == Type::F16 ? 0x8000 : kSign;
    const u32 kept = operand.abs ? ~sign : ~u32{0};
    const u32 flipped = operand.neg ? sign : 0;
    change_each(operand.type == Type::F64 ? rows.high() : rows.low(),
                [=](u32 bits) { return (bits & kept) ^ flipped; });
  }
  if (in.has(kRawFloats)) return;
  if (in.has(kFlushes) || wave.mode.flushes_input(operand.type))
    flush_denormals(rows, operand.type);
  if (operand.type == Type::F16) {
    change_each(rows.low(), [](u32 bits) { return bits_of(from_f16(bits)); });
  }
}

const u32* fetch(Wave& wave, const Instruction& in, const Operand& operand, Rows& rows) {
  const bool as_it_is =
      operand.part == Part::Dword &&
      (!is_float(operand.type) || (operand.type != Type::F16 && !operand.abs && !operand.neg &&
                                   !in.has(kFlushes) && !wave.mode.flushes_input(operand.type)));
  if (as_it_is && operand.kind == Operand::Vector) return wave.row(operand.index);
  copy_operand(wave, operand, rows);
  if (!as_it_is) apply_modifiers(wave, in, operand, rows);
  return rows.low();
}

// Fetches the first source from other lanes, and gives the lanes that are still to be written.
u64 fetch_with_dpp(Wave& wave, const Instruction& in, Rows& rows) {
  const Operand& operand = in.sources[0];
  u64 lanes = wave.exec();
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const i32 from = dpp_source_lane(in.dpp.control, lane);
    const bool valid = from != kNoLane && bit(wave.exec(), from);
    rows.low()[lane] = valid ? wave.row(operand.index)[from] : 0;
    rows.high()[lane] = valid && operand.dwords == 2 ? wave.row(operand.index + 1)[from] : 0;
    const bool enabled = bit(in.dpp.rows, lane / 16) && bit(in.dpp.banks, lane / 4 % 4);
    if (!enabled || !(valid || in.dpp.zero_if_invalid)) lanes &= ~(u64{1} << lane);
  }
  apply_modifiers(wave, in, operand, rows);
  return lanes;
}

// To [0, 1], with NaN going to 0.
void clamp_floats(Rows& rows, Type type) {
  if (type != Type::F64) {
    change_each(rows.low(),
                [](u32 bits) { return as_f32(bits) > 0 ? std::min(bits, bits_of(1.0F)) : 0; });
    return;
  }
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u64 bits = u64{rows.high()[lane]} << 32 | rows.low()[lane];
    const u64 clamped = as_f64(bits) > 0 ? std::min(bits, bits_of(1.0)) : 0;
    rows.low()[lane] = static_cast<u32>(clamped);
    rows.high()[lane] = static_cast<u32>(clamped >> 32);
  }
}

// Not inlined, so that no arithmetic moves across a change of the host's rounding mode.
[[gnu::noinline]] void finish_floats(const Wave& wave, const Instruction& in, Rows& rows) {
  const Type type = in.opcode->result;
  if (in.clamp) clamp_floats(rows, type);
  if (type == Type::F16) change_each(rows.low(), [](u32 bits) { return to_f16(as_f32(bits)); });
  if (in.has(kFlushes) || wave.mode.flushes_output(type)) flush_denormals(rows, type);
}

void compute_lanes(const Wave& wave, const Instruction& in, const u32* const* sources, Rows& rows) {
  constexpr std::array kHostModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  const Opcode& opcode = *in.opcode;
  const bool floats = is_float(opcode.result) && !in.has(kRawFloats);
  u32 rounding = floats && !in.has(kRoundsToEven) ? wave.mode.rounding(opcode.result) : 0;
  if (in.has(kRoundsToZero)) rounding = 3;
  if (rounding != 0) std::fesetround(kHostModes[rounding]);
  (in.clamp && !floats ? opcode.saturating : opcode.lanes)(rows.low(), sources);
  if (floats) finish_floats(wave, in, rows);
  if (rounding != 0) std::fesetround(FE_TONEAREST);
}

void place_part(u32* __restrict values, const u32* __restrict old, Part part, Unused unused) {
  const u32 shift = part_shift(part);
  const u32 spare = 32 - part_width(part);
  const u32 mask = ~u32{0} >> spare << shift;
  const u32 from_new = unused == Unused::SignExtend ? ~u32{0} : mask;
  const u32 from_old = unused == Unused::Preserve ? ~mask : 0;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u32 extended = static_cast<i32>(values[lane] << spare) >> spare;
    values[lane] = (extended << shift & from_new) | (old[lane] & from_old);
  }
}

void write_result(Wave& wave, const Instruction& in, Rows& rows, u64 lanes) {
  if (in.carry) wave.write(in.carry, gather_bits(rows.carries(), 1) & lanes);
  if (in.encoding == Encoding::Vopc) {
    const u64 bits = gather_bits(rows.low(), in.has(kPredicates) ? in.predicate() : 1) & lanes;
    wave.write(in.result, bits);
    if (in.writes_exec()) wave.set_pair(kExec, bits);
    return;
  }
  u32* result = wave.row(in.result.index);
  if (in.result.part != Part::Dword) place_part(rows.low(), result, in.result.part, in.unused);
  write_lanes(result, rows.low(), lanes);
  if (in.result.dwords == 2) write_lanes(result + kLanes, rows.high(), lanes);
}

void execute_unindexed(Wave& wave, const Instruction& in) {
  std::array<Rows, 4> fetched;
  std::array<const u32*, 4> sources{fetched[0].low()};
  const bool dpp = in.form == Form::Dpp;
  const u64 lanes = dpp ? fetch_with_dpp(wave, in, fetched[0]) : wave.exec();
  for (size_t i = dpp ? 1 : 0; i < sources.size() && in.sources[i]; ++i) {
    sources[i] = fetch(wave, in, in.sources[i], fetched[i]);
  }
  Rows result;
  compute_lanes(wave, in, sources.data(), result);
  write_result(wave, in, result, lanes);
}

// Past the wave's registers, the hardware reads v0 and writes nothing.
void execute_indexed(Wave& wave, Instruction in) {
  const u32 m0 = wave.scalars[kM0];
  const auto moved = [&](Operand& operand, u32 position) {
    if (operand.kind != Operand::Vector || !bit(m0, 12 + position)) return true;
    const u32 file = operand.index / kAccumulators * kAccumulators;
    const u32 number = operand.index - file + field(m0, 7, 0);
    const bool inside =
        number + operand.dwords <= std::min<u32>(wave.dispatch->vector_registers, kAccumulators);
    operand.index = inside ? file + number : 0;
    return inside;
  };
  for (u32 i = 0; i < 3; ++i) moved(in.sources[i], i);
  if (moved(in.result, 3)) execute_unindexed(wave, in);
}

// One half of a packed source, as an operand of its own.
Operand half_of(Operand operand, bool upper, bool neg) {
  operand.neg = neg;
  if (is_short(operand.type)) {
    operand.part = upper ? Part::Word1 : Part::Dword;
  } else if (operand.dwords == 2) {
    operand.index += upper ? 1 : 0;
    operand.dwords = 1;
  }
  return operand;
}

}  // namespace

void write_lanes(u32* __restrict to, const u32* __restrict from, u64 lanes) {
  if (lanes == ~u64{0}) {
    std::memcpy(to, from, sizeof(u32) * kLanes);
    return;
  }
  alignas(64) std::array<u32, kLanes> enabled;
  spread_bits(enabled.data(), lanes);
  for (u32 lane = 0; lane < kLanes; ++lane) to[lane] ^= (to[lane] ^ from[lane]) & -enabled[lane];
}

void execute_vector(Wave& wave, const Instruction& in) {
  if (wave.indexing) {
    execute_indexed(wave, in);
  } else {
    execute_unindexed(wave, in);
  }
}

void execute_packed(Wave& wave, const Instruction& in) {
  std::array<Rows, 2> halves;
  for (const bool high : {false, true}) {
    std::array<Rows, 3> fetched;
    std::array<const u32*, 3> sources{};
    for (size_t i = 0; i < sources.size() && in.sources[i]; ++i) {
      const Operand& whole = in.sources[i];
      const Operand half = high ? half_of(whole, whole.upper_for_high, whole.neg_for_high)
                                : half_of(whole, whole.upper, whole.neg);
      sources[i] = fetch(wave, in, half, fetched[i]);
    }
    compute_lanes(wave, in, sources.data(), halves[high ? 1 : 0]);
  }
  if (in.result.dwords == 2) {
    write_lanes(wave.row(in.result.index), halves[0].low(), wave.exec());
  } else {
    place_part(halves[1].low(), halves[0].low(), Part::Word1, Unused::Preserve);
  }
  write_lanes(wave.row(in.result.index + in.result.dwords - 1), halves[1].low(), wave.exec());
}

// v_pk_mov_b32 takes its low dword from the first source and its high dword from the second.
void move_packed(Wave& wave, const Instruction& in) {
  std::array<Rows, 2> halves;
  for (u32 i = 0; i < 2; ++i) {
    copy_operand(wave, half_of(in.sources[i], in.sources[i].upper, false), halves[i]);
  }
  for (u32 i = 0; i < 2; ++i)
    write_lanes(wave.row(in.result.index + i), halves[i].low(), wave.exec());
}

}  // namespace emulator

// Executes the instructions that move values between lanes.
#include "wave.h"

namespace emulator {
namespace {

// A lane that is switched off gives 0.
template <class Source>
void gather_lanes(Wave& wave, const Instruction& in, const Operand& data, Source source_of) {
  std::array<u32, kLanes> values;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const u32 from = source_of(lane) % kLanes;
    values[lane] = bit(wave.exec(), from) ? wave.row(data.index)[from] : 0;
  }
  write_lanes(wave.row(in.result.index), values.data(), wave.exec());
}

u32 addressed_lane(Wave& wave, const Instruction& in, u32 lane) {
  return (wave.row(in.sources[kAddress].index)[lane] + in.immediate) / 4 % kLanes;
}

u32 quad_lane(u32 pattern, u32 lane) { return (lane & ~u32{3}) | (pattern >> (lane % 4 * 2) & 3); }

}  // namespace

i32 dpp_source_lane(u32 control, u32 lane) {
  const i32 self = static_cast<i32>(lane);
  const i32 row = self & ~15;
  const i32 column = self & 15;
  const i32 count = static_cast<i32>(control & 15);
  if (control < 0x100) return static_cast<i32>(quad_lane(control, lane));
  if (control > 0x100 && control < 0x110) return column + count < 16 ? self + count : kNoLane;
  if (control > 0x110 && control < 0x120) return column >= count ? self - count : kNoLane;
  if (control > 0x120 && control < 0x130) return row + ((column - count) & 15);
  if (control >= 0x150 && control < 0x160) return row + count;
  switch (control) {
    case 0x130: return self < 63 ? self + 1 : kNoLane;
    case 0x134: return (self + 1) & 63;
    case 0x138: return self > 0 ? self - 1 : kNoLane;
    case 0x13c: return (self - 1) & 63;
    case 0x140: return self ^ 15;
    case 0x141: return self ^ 7;
    case 0x142: return row > 0 ? row - 1 : kNoLane;
    case 0x143: return self > 31 ? 31 : kNoLane;
    default: return kUnknownControl;
  }
}

// v_readlane, or with no lane given, v_readfirstlane.
void read_lane(Wave& wave, const Instruction& in) {
  const u64 lane = in.sources[1] ? wave.read(in.sources[1]) : std::countr_zero(wave.exec());
  wave.write(in.result, wave.row(in.sources[0].index)[lane % kLanes]);
}

void write_lane(Wave& wave, const Instruction& in) {
  const u64 lane = wave.read(in.sources[1]) % kLanes;
  wave.row(in.result.index)[lane] = static_cast<u32>(wave.read(in.sources[0]));
}

void swap_registers(Wave& wave, const Instruction& in) {
  for_each_lane(wave.exec(), [&](u32 lane) {
    std::swap(wave.row(in.result.index)[lane], wave.row(in.sources[0].index)[lane]);
  });
}

void swizzle(Wave& wave, const Instruction& in) {
  const u32 pattern = in.immediate;
  gather_lanes(wave, in, in.sources[kAddress], [=](u32 lane) {
    if (bit(pattern, 15)) return quad_lane(pattern, lane);
    return ((lane & (32 | field(pattern, 4, 0))) | field(pattern, 9, 5)) ^ field(pattern, 14, 10);
  });
}

void permute_forward(Wave& wave, const Instruction& in) {
  std::array<u32, kLanes> values{};
  for_each_lane(wave.exec(), [&](u32 lane) {
    values[addressed_lane(wave, in, lane)] = wave.row(in.sources[kData].index)[lane];
  });
  write_lanes(wave.row(in.result.index), values.data(), wave.exec());
}

void permute_backward(Wave& wave, const Instruction& in) {
  gather_lanes(wave, in, in.sources[kData],
               [&](u32 lane) { return addressed_lane(wave, in, lane); });
}

}  // namespace emulator

// Decodes the encodings of scalar, LDS, flat and buffer memory.
#include "decoder.h"

namespace emulator {
namespace {

constexpr u32 kNoBase = 0x7f;

u32 data_dwords(const Opcode& opcode) { return (opcode.bytes + 3) / 4; }
u16 memory_cost(const Opcode& opcode) { return 10 + 8 * data_dwords(opcode); }

}  // namespace

void Decoder::scalar_memory() {
  const Opcode& opcode = look_up(Encoding::Smem, bits(25, 18));
  if (opcode.access == Access::None) return;
  out_.result = scalar_register(bits(12, 6), data_dwords(opcode));
  out_.sources[kBase] = scalar_register(2 * bits(5, 0), 2);
  out_.sc0 = flag(16);
  out_.has_immediate = flag(17);
  out_.cost = 2;
  if (out_.has_immediate) out_.immediate = sign_extend(bits(52, 32), 21);
  if (flag(14) || !out_.has_immediate) {
    out_.sources[kScalarOffset] = scalar_register(flag(14) ? bits(63, 57) : bits(38, 32), 1);
  }
  require(!flag(15), "modifier");
}

void Decoder::data_share() {
  const Opcode& opcode = look_up(Encoding::Ds, bits(24, 17));
  require(!flag(16), "modifier");  // gds
  const bool accumulators = flag(25);
  const u32 dwords = data_dwords(opcode);
  const u32 places = opcode.has(kTwoPlaces) ? 2 : 1;
  out_.immediate = static_cast<i32>(places == 2 ? bits(7, 0) : bits(15, 0));
  out_.second_offset = static_cast<i32>(places == 2 ? bits(15, 8) : 0);
  out_.cost = memory_cost(opcode) * places;
  // A permute has data and a result but touches no memory. ds_swizzle has its data for an address.
  const bool swizzles = opcode.access == Access::None && opcode.sources[1] == Type::None;
  out_.sources[kAddress] = vector_register(bits(39, 32), 1);
  if (opcode.access != Access::Load && !swizzles) {
    out_.sources[kData] = vector_register(bits(47, 40), dwords, accumulators);
    if (opcode.has(kTwoValues | kTwoPlaces)) {
      out_.sources[kSecondData] = vector_register(bits(55, 48), dwords, accumulators);
    }
  }
  if (opcode.access == Access::Load || opcode.has(kReturns)) {
    out_.result = vector_register(bits(63, 56), dwords * places, accumulators);
  }
  require(!swizzles || out_.immediate < 0xc000, "modifier");
}

void Decoder::memory_data(u32 data, u32 result) {
  const Opcode& opcode = *out_.opcode;
  const u32 dwords = data_dwords(opcode);
  const bool accumulators = flag(55);
  out_.cost = memory_cost(opcode) + (out_.to_lds ? 16 : 0);
  if (opcode.access != Access::Load) {
    out_.sources[kData] =
        vector_register(data, dwords * (opcode.has(kTwoValues) ? 2 : 1), accumulators);
  }
  if (opcode.access == Access::Load ? !out_.to_lds : opcode.access == Access::Atomic && out_.sc0) {
    out_.result = vector_register(result, dwords, accumulators);
  }
}

void Decoder::flat() {
  constexpr std::array kSegments{Encoding::Flat, Encoding::Scratch, Encoding::Global};
  require(bits(15, 14) < kSegments.size(), "encoding");
  const Encoding segment = kSegments[bits(15, 14)];
  const Opcode& opcode = look_up(segment, bits(24, 18));
  out_.sc0 = flag(16);
  out_.nt = flag(17);
  out_.sc1 = flag(25);
  out_.to_lds = opcode.has(kToLds);
  out_.immediate = sign_extend(bits(12, 0), 13);
  const bool has_base = segment != Encoding::Flat && bits(54, 48) != kNoBase;
  if (segment == Encoding::Scratch) {
    require(opcode.access != Access::Atomic, "opcode");
    if (flag(13)) out_.sources[kAddress] = vector_register(bits(39, 32), 1);
  } else {
    require(!flag(13) && (segment == Encoding::Global || out_.immediate >= 0), "modifier");
    out_.sources[kAddress] = vector_register(bits(39, 32), has_base ? 1 : 2);
  }
  if (has_base) {
    out_.sources[kBase] = scalar_register(bits(54, 48), segment == Encoding::Global ? 2 : 1);
  }
  memory_data(bits(47, 40), bits(63, 56));
}

void Decoder::buffer() {
  const Opcode& opcode = look_up(Encoding::Buffer, bits(24, 18));
  out_.sc0 = flag(14);
  out_.sc1 = flag(15);
  require(!opcode.has(kToLds), "opcode");  // Here those numbers mean something else.
  if (opcode.access == Access::None) return;
  out_.immediate = static_cast<i32>(bits(11, 0));
  out_.offset_in_register = flag(12);
  out_.indexed = flag(13);
  out_.to_lds = flag(16);
  out_.nt = flag(17);
  const bool may_go_to_lds =
      opcode.access == Access::Load && opcode.bytes <= 4 && !opcode.has(kHalfOnly);
  require(!out_.to_lds || may_go_to_lds, "modifier");
  if (const u32 dwords = bits(12, 12) + bits(13, 13); dwords > 0) {
    out_.sources[kAddress] = vector_register(bits(39, 32), dwords);
  }
  out_.sources[kBase] = scalar_register(4 * bits(52, 48), 4);
  out_.sources[kScalarOffset] = source(bits(63, 56), Type::B32);
  memory_data(bits(47, 40), bits(47, 40));
  out_.result.implicit = opcode.access == Access::Atomic;
}

}  // namespace emulator

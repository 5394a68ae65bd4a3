// Tells the encodings apart, and decodes operands and scalar instructions.
#include "decoder.h"

#include "report.h"
#include "wave.h"

namespace emulator {
namespace {

constexpr size_t kEncodings = static_cast<size_t>(Encoding::Buffer) + 1;
using OpcodeIndex = std::array<std::array<const Opcode*, 1024>, kEncodings>;

const OpcodeIndex& opcode_index() {
  static OpcodeIndex index{};
  [[maybe_unused]] static const bool filled = [] {
    for (const Opcode& row : instruction_table()) {
      auto& numbers = index[static_cast<size_t>(row.encoding)];
      numbers[row.number] = &row;
      if (!row.has(kPredicates)) continue;
      for (u32 predicate = 0; predicate < (is_float(row.sources[0]) ? 16U : 8U); ++predicate) {
        numbers[row.number + predicate] = numbers[row.number + predicate + 16] = &row;
      }
    }
    return true;
  }();
  return index;
}

// Codes 240 to 248. An integer operand gets the bits of an f32 or an f64.
u64 float_constant(u32 code, Type type) {
  constexpr std::array kValues{0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0, 0x1.45f306dc9c882p-3};
  const f64 value = kValues[code - 240];
  if (dwords_of(type) == 2) return bits_of(value);
  return type == Type::F16 ? to_f16(static_cast<f32>(value)) : bits_of(static_cast<f32>(value));
}

u64 widened_literal(u32 literal, Type type) {
  if (type == Type::F64) return u64{literal} << 32;
  return type == Type::I64 ? static_cast<u64>(i64{static_cast<i32>(literal)}) : literal;
}

}  // namespace

Instruction decode(u64 words) { return Decoder(words).decode(); }

Instruction Decoder::decode() {
  const u32 family = bits(31, 26);
  if (!flag(31)) {
    if (bits(30, 25) == 0x3f) {
      short_vector(Encoding::Vop1, bits(16, 9));
    } else if (bits(30, 25) == 0x3e) {
      short_vector(Encoding::Vopc, bits(24, 17));
    } else {
      short_vector(Encoding::Vop2, bits(30, 25));
    }
  } else if (bits(31, 23) == 0x17f) {
    program_control();
  } else if (bits(31, 23) == 0x17e) {
    scalar_alu(Encoding::Sopc, bits(22, 16));
  } else if (bits(31, 23) == 0x17d) {
    scalar_alu(Encoding::Sop1, bits(15, 8));
  } else if (bits(31, 28) == 0xb) {
    scalar_immediate();
  } else if (!flag(30)) {
    scalar_alu(Encoding::Sop2, bits(29, 23));
  } else {
    out_.size = 8;
    if (bits(31, 23) == 0x1a7) {
      packed_vector();
    } else if (family == 0x34) {
      long_vector();
    } else if (family == 0x30) {
      scalar_memory();
    } else if (family == 0x36) {
      data_share();
    } else if (family == 0x37) {
      flat();
    } else {
      require(family == 0x38, "encoding");
      buffer();
    }
  }
  return out_;
}

void Decoder::require(bool understood, const char* what) const {
  if (understood) return;
  std::string reason = std::string("the emulator lacks the ") + what + " of the instruction ";
  if (out_.opcode != nullptr) reason.append(out_.opcode->name).append(", encoded as ");
  reason += hexadecimal(bits(31, 0));
  if (out_.size == 8) reason.append(" ").append(hexadecimal(bits(63, 32)));
  stop(Ending::NotRun, reason);
}

const Opcode& Decoder::look_up(Encoding encoding, u32 number) {
  const OpcodeIndex& index = opcode_index();
  out_.encoding = encoding;
  out_.number = number;
  out_.opcode = index[static_cast<size_t>(encoding)][number];
  if (out_.opcode == nullptr && encoding > Encoding::Memory) {
    out_.opcode = index[static_cast<size_t>(Encoding::Memory)][number];
  }
  require(out_.opcode != nullptr, "opcode");
  return *out_.opcode;
}

Operand Decoder::scalar_register(u32 number, u32 dwords) const {
  const bool pair = number == kVcc || number == kExec;
  const bool single = number == kVcc + 1 || number == kExec + 1 || number == kM0;
  const bool plain = number + dwords <= 102 && number % std::min(dwords, u32{4}) == 0;
  require(plain || (pair && dwords <= 2) || (single && dwords == 1), "scalar register");
  return {.kind = Operand::Scalar,
          .dwords = static_cast<u8>(dwords),
          .index = static_cast<u16>(number)};
}

Operand Decoder::vector_register(u32 number, u32 dwords, bool accumulator) const {
  require(number + dwords <= kAccumulators && (dwords == 1 || number % 2 == 0), "vector register");
  return {.kind = Operand::Vector,
          .dwords = static_cast<u8>(dwords),
          .index = static_cast<u16>(number + (accumulator ? kAccumulators : 0))};
}

Operand Decoder::source(u32 code, Type type) {
  Operand operand{
      .kind = Operand::Constant, .dwords = dwords_of(type), .index = static_cast<u16>(code)};
  if (code >= kFirstVectorCode) {
    require(type != Type::Bit, "operand");
    operand = vector_register(code - kFirstVectorCode, operand.dwords);
  } else if (code < 128) {
    operand = scalar_register(code, operand.dwords);
  } else if (code <= 208) {
    operand.value = code <= 192 ? u64{code} - 128 : u64{192} - code;
  } else if (code == 235 || code == 237) {
    require(type == Type::B64, "operand");
    operand.value = u64{code == 235 ? kSharedAperture : kPrivateAperture} << 32;
  } else if (code >= 240 && code <= 248) {
    // LLVM's versions differ on what these are as 16-bit integers.
    require(type != Type::B16 || out_.has(kPacked), "operand");
    operand.value = float_constant(code, type);
  } else if (code >= 251 && code <= 253) {
    operand.kind = static_cast<Operand::Kind>(Operand::VccZero + code - 251);
  } else {
    require(code == kLiteralCode && out_.form == Form::Plain && out_.encoding <= Encoding::Vopc,
            "operand");
    operand.value = widened_literal(bits(63, 32), type);
    out_.size = 8;
  }
  operand.type = type;
  return operand;
}

// The sources after those that the encoding gives.
void Decoder::add_implicit_sources(size_t given) {
  const bool scalar = out_.encoding < Encoding::Smem;
  for (size_t i = given; i < out_.sources.size(); ++i) {
    const Type type = out_.opcode->sources[i];
    Operand& operand = out_.sources[i];
    if (type == Type::None) break;
    if (type == Type::LaneId) {
      operand.kind = Operand::LaneId;
    } else if (type == Type::Bit) {
      operand = scalar ? Operand{.kind = Operand::Scc} : scalar_register(kVcc, 2);
    } else {
      operand = out_.has(kAccumulates) ? out_.result : scalar_register(kExec, 2);
    }
    operand.type = type;
    operand.implicit = type != Type::Bit || out_.encoding != Encoding::Vop2;
  }
}

void Decoder::scalar_alu(Encoding encoding, u32 number) {
  const Opcode& opcode = look_up(encoding, number);
  if (encoding != Encoding::Sopc && opcode.result != Type::None) {
    out_.result = scalar_register(bits(22, 16), dwords_of(opcode.result));
  }
  if (opcode.sources[0] == Type::None) return;
  out_.sources[0] = source(bits(7, 0), opcode.sources[0]);
  if (encoding == Encoding::Sop1) {
    add_implicit_sources(1);
  } else if (opcode.sources[1] == Type::None) {
    out_.has_immediate = true;
    out_.immediate = static_cast<i32>(bits(15, 8));
    require(out_.immediate < 16, "modifier");
  } else {
    out_.sources[1] = source(bits(15, 8), opcode.sources[1]);
    add_implicit_sources(2);
  }
}

void Decoder::scalar_immediate() {
  const Opcode& opcode = look_up(Encoding::Sopk, bits(27, 23));
  out_.has_immediate = true;
  out_.immediate =
      opcode.has(kSigned) ? sign_extend(bits(15, 0), 16) : static_cast<i32>(bits(15, 0));
  const Operand immediate{
      .kind = Operand::Constant, .implicit = true, .value = static_cast<u32>(out_.immediate)};
  if (opcode.has(kLiteralSecond)) {
    out_.sources[0] = source(kLiteralCode, Type::B32);
  } else if (opcode.result == Type::None || opcode.result == Type::Bit) {
    out_.sources = {scalar_register(bits(22, 16), 1), immediate};
  } else {
    out_.result = scalar_register(bits(22, 16), dwords_of(opcode.result));
    out_.sources[0] = immediate;
    add_implicit_sources(1);
  }
}

void Decoder::program_control() {
  const Opcode& opcode = look_up(Encoding::Sopp, bits(22, 16));
  out_.has_immediate = opcode.sources[0] != Type::None;
  out_.immediate = sign_extend(bits(15, 0), 16);
  require(out_.has_immediate || out_.immediate == 0, "operand");
}

}  // namespace emulator

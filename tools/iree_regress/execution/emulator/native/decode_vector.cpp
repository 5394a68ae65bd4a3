// Decodes the vector ALU's encodings.
#include "decoder.h"
#include "wave.h"

namespace emulator {
namespace {

constexpr u32 kSdwaCode = 249;
constexpr u32 kDppCode = 250;

// How many sources a VOP3 or VOP3P encoding spells out.
size_t explicit_sources(const Opcode& opcode) {
  size_t count = 0;
  while (count < 3 && opcode.sources[count] != Type::None &&
         opcode.sources[count] != Type::LaneId) {
    ++count;
  }
  return opcode.has(kAccumulates) ? count - 1 : count;
}

}  // namespace

void Decoder::vector_result(u32 number) {
  const Type type = out_.opcode->result;
  if (type == Type::None) return;
  if (out_.encoding == Encoding::Vopc) {
    out_.result = scalar_register(number, 2);
  } else if (out_.has(kScalarResult)) {
    out_.result = scalar_register(number, 1);
  } else {
    const bool packs_dwords = out_.has(kPacked) && !is_short(type);
    out_.result =
        vector_register(number, packs_dwords ? 2 : dwords_of(type), out_.has(kToAccumulator));
  }
  out_.result.type = type;
}

void Decoder::short_vector(Encoding encoding, u32 number) {
  const Opcode& opcode = look_up(encoding, number);
  u32 first = bits(8, 0);
  u32 second = kFirstVectorCode + bits(16, 9);
  if (first == kSdwaCode || first == kDppCode) {
    out_.form = first == kSdwaCode ? Form::Sdwa : Form::Dpp;
    out_.size = 8;
    require(!opcode.has(kOneForm), "form");
    first = bits(39, 32) + (out_.form == Form::Sdwa && flag(55) ? 0 : kFirstVectorCode);
    if (out_.form == Form::Sdwa && flag(63)) second -= kFirstVectorCode;
  }
  if (opcode.result == Type::None) return;
  const u32 compared_into = out_.form == Form::Sdwa && flag(47) ? bits(46, 40) : kVcc;
  vector_result(encoding == Encoding::Vopc ? compared_into : bits(24, 17));
  if (opcode.has(kCarries)) out_.carry = scalar_register(kVcc, 2);

  const std::array codes{first, opcode.has(kLiteralSecond) ? kLiteralCode : second,
                         opcode.has(kLiteralSecond) ? second : kLiteralCode};
  const size_t given = encoding == Encoding::Vop1                   ? 1
                       : opcode.has(kLiteralSecond | kLiteralThird) ? 3
                                                                    : 2;
  for (size_t i = 0; i < given; ++i) out_.sources[i] = source(codes[i], opcode.sources[i]);
  add_implicit_sources(given);
  if (opcode.has(kOneForm) && encoding == Encoding::Vop1) {
    require(first >= kFirstVectorCode, "operand");
    if (opcode.has(kFromAccumulator)) out_.sources[0].index += kAccumulators;
  }
  if (out_.form == Form::Sdwa) sdwa();
  if (out_.form == Form::Dpp) dpp();
  check_modifiers();
}

void Decoder::sdwa() {
  for (int i = 0; i < (out_.encoding == Encoding::Vop1 ? 1 : 2); ++i) {
    const u32 modifiers = bits(55 + 8 * i, 48 + 8 * i);
    Operand& operand = out_.sources[i];
    operand.part = static_cast<Part>(modifiers & 7);
    operand.sign_extends = bit(modifiers, 3);
    operand.neg = bit(modifiers, 4);
    operand.abs = bit(modifiers, 5);
    require(operand.part <= Part::Dword && operand.dwords == 1, "modifier");
    require(!operand.sign_extends || !is_float(operand.type), "modifier");
  }
  if (out_.encoding == Encoding::Vopc) return;
  out_.result.part = static_cast<Part>(bits(42, 40));
  out_.unused = static_cast<Unused>(bits(44, 43));
  out_.clamp = flag(45);
  require(out_.result.part <= Part::Dword && out_.unused <= Unused::Preserve, "modifier");
  require(bits(47, 46) == 0 && !out_.has(kAccumulates), "modifier");
  require(out_.has(kWholeResult) ? out_.result.part == Part::Dword : out_.result.dwords == 1,
          "modifier");
}

void Decoder::dpp() {
  out_.dpp = {.control = static_cast<u16>(bits(48, 40)),
              .rows = static_cast<u8>(bits(63, 60)),
              .banks = static_cast<u8>(bits(59, 56)),
              .zero_if_invalid = flag(51)};
  out_.cost = 4;
  require(dpp_source_lane(out_.dpp.control, 0) != kUnknownControl, "modifier");
  require(out_.encoding != Encoding::Vopc, "form");
  require(out_.sources[0].dwords == 1 || out_.dpp.control >= 0x150, "modifier");
  for (u32 i = 0; i < 2; ++i) {
    out_.sources[i].neg = flag(52 + 2 * i);
    out_.sources[i].abs = flag(53 + 2 * i);
  }
}

void Decoder::long_vector() {
  const u32 number = bits(25, 16);
  out_.form = Form::Vop3;
  const Opcode& opcode = number < 0x100   ? look_up(Encoding::Vopc, number)
                         : number < 0x140 ? look_up(Encoding::Vop2, number - 0x100)
                         : number < 0x1c0 ? look_up(Encoding::Vop1, number - 0x140)
                                          : look_up(Encoding::Vop3, number);
  require(!opcode.has(kOneForm), "form");
  vector_result(bits(7, 0));
  const size_t given = explicit_sources(opcode);
  for (size_t i = 0; i < given; ++i) {
    const int low = 32 + 9 * static_cast<int>(i);
    out_.sources[i] = source(bits(low + 8, low), opcode.sources[i]);
  }
  add_implicit_sources(given);
  if (opcode.execute == read_lane || opcode.execute == write_lane) {
    const bool reads = opcode.execute == read_lane;
    require(flag(40) == reads && !flag(49), "operand");
  }
  out_.clamp = flag(15);
  // The hardware ignores omod in IEEE mode, so that LLVM has no use for it.
  require(bits(60, 59) == 0 && bits(63, 61) >> given == 0, "modifier");
  for (u32 i = 0; i < given; ++i) out_.sources[i].neg = flag(61 + i);
  if (opcode.has(kCarries)) {
    out_.carry = scalar_register(bits(14, 8), 2);
  } else {
    require(bits(10, 8) >> given == 0 && bits(13, 11) >> given == 0, "modifier");
    require(opcode.has(kSelectsHalves) || bits(14, 11) == 0, "modifier");
    for (u32 i = 0; i < given; ++i) {
      out_.sources[i].abs = flag(8 + i);
      if (flag(11 + i)) out_.sources[i].part = Part::Word1;
      require(!flag(11 + i) || is_short(opcode.sources[i]), "modifier");
    }
    if (opcode.has(kSelectsHalves) && is_short(opcode.result)) {
      out_.result.part = flag(14) ? Part::Word1 : Part::Word0;
      out_.unused = Unused::Preserve;
    } else {
      require(!flag(14), "modifier");
    }
  }
  check_modifiers();
}

void Decoder::packed_vector() {
  const Opcode& opcode = look_up(Encoding::Vop3p, bits(22, 16));
  if (opcode.shape.size != 0) {
    matrix();
    return;
  }
  vector_result(bits(7, 0));
  out_.clamp = flag(15);
  out_.cost = opcode.has(kPacked) ? 3 : 2;
  const size_t given = explicit_sources(opcode);
  for (u32 i = 0; i < given; ++i) {
    const int low = 32 + 9 * static_cast<int>(i);
    const bool upper = flag(11 + i);
    const bool upper_for_high = flag(i == 2 ? 14 : 59 + i);
    const Type type = opcode.has(kMixed) && upper_for_high ? Type::F16 : opcode.sources[i];
    Operand& operand = out_.sources[i] = source(bits(low + 8, low), type);
    operand.neg = flag(61 + i);
    if (opcode.has(kMixed)) {
      operand.abs = flag(8 + i);
      if (upper) operand.part = Part::Word1;
      require(!upper || upper_for_high, "modifier");
    } else if (opcode.has(kPacked)) {
      if (!is_short(type) && operand.kind != Operand::Constant) {
        operand = source(bits(low + 8, low), Type::B64);
        operand.type = type;
        operand.neg = flag(61 + i);
      }
      operand.upper = upper;
      operand.upper_for_high = upper_for_high;
      operand.neg_for_high = flag(8 + i);
      // The ISA does not say what the second dword of a constant is.
      const bool reads_upper = upper || (upper_for_high && is_float(type));
      require(is_short(type) || operand.dwords == 2 || operand.value == 0 || !reads_upper,
              "operand");
    } else {
      require(!upper && (upper_for_high || opcode.has(kOneForm)) && !flag(8 + i), "modifier");
      require(opcode.result != Type::F32 || i == 2 || operand.kind != Operand::Constant ||
                  operand.value == 0,
              "operand");
    }
  }
  if (opcode.has(kFromAccumulator)) {
    require(out_.sources[0].kind == Operand::Vector, "operand");
    out_.sources[0].index += kAccumulators;
  }
  if (opcode.has(kMixed) && opcode.result == Type::F16) {
    out_.result.part = opcode.has(kWritesHigh) ? Part::Word1 : Part::Word0;
    out_.unused = Unused::Preserve;
  }
  check_modifiers();
}

void Decoder::matrix() {
  const MatrixShape& shape = out_.opcode->shape;
  const bool sparse = out_.has(kSparse);
  const u32 rows = shape.size * shape.blocks;
  const u32 input_dwords = rows * shape.depth * element_bytes(shape.a) / (4 * kLanes);
  const u32 result_dwords = rows * shape.size * (shape.a == Element::F64 ? 2 : 1) / kLanes;
  const bool accumulators = flag(15);
  require(flag(40) && flag(49), "operand");
  out_.result = vector_register(bits(7, 0), result_dwords, accumulators);
  out_.sources[0] = vector_register(bits(39, 32), input_dwords / (sparse ? 2 : 1), flag(59));
  out_.sources[1] = vector_register(bits(48, 41), input_dwords, flag(60));
  if (sparse) {
    require(flag(58), "operand");
    out_.sources[2] = vector_register(bits(57, 50), 1);
  } else if (flag(58)) {
    out_.sources[2] = vector_register(bits(57, 50), result_dwords, accumulators);
  } else {
    out_.sources[2] = source(bits(57, 50), shape.a == Element::F64 ? Type::F64 : Type::F32);
    require(out_.sources[2].kind == Operand::Constant, "operand");
  }
  // Of cbsz, abid and blgp, only abid's choice among a sparse matrix's sets of indices is known.
  out_.immediate = static_cast<i32>(bits(14, 11));
  const u32 sets = sparse ? 2 * element_bytes(shape.a) : 1;
  require(bits(10, 8) == 0 && bits(63, 61) == 0 && bits(14, 11) < sets, "modifier");
  out_.cost = rows * std::max<u32>(shape.size, 16) * (shape.depth + 4) / 32;
}

void Decoder::check_modifiers() const {
  for (const Operand& operand : out_.sources) {
    require(is_float(operand.type) || !(operand.abs || operand.neg || operand.neg_for_high),
            "modifier");
  }
  const bool clamps_float = is_float(out_.opcode->result) && !out_.has(kRawFloats);
  require(!out_.clamp || clamps_float || out_.opcode->saturating != nullptr, "modifier");
}

}  // namespace emulator

// Writes a decoded instruction as LLVM does: for messages, and to check the decoder against LLVM.
#include "decoder.h"
#include "report.h"
#include "wave.h"

namespace emulator {
namespace {

std::string register_text(const char* file, u32 first, u32 count) {
  if (count == 1) return file + decimal(first);
  return file + ("[" + decimal(first)) + ":" + decimal(first + count - 1) + "]";
}

std::string scalar_text(const Operand& operand) {
  if (operand.index == kM0) return "m0";
  if (operand.index < kVcc) return register_text("s", operand.index, operand.dwords);
  const std::string pair = operand.index < kM0 ? "vcc" : "exec";
  return operand.dwords == 2 ? pair : pair + (operand.index % 2 == 0 ? "_lo" : "_hi");
}

std::string constant_text(const Operand& operand) {
  constexpr std::array kFloats{"0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0"};
  if (operand.index <= 208) return decimal(static_cast<i64>(operand.value));
  if (operand.index < 240) return operand.index == 235 ? "src_shared_base" : "src_private_base";
  if (operand.index < 248) return kFloats[operand.index - 240];
  if (operand.index == 248) return operand.dwords == 2 ? "0.15915494309189532" : "0.15915494";
  // The linker can make a literal of what would fit in an inline constant.
  const i32 literal = static_cast<i32>(operand.value);
  if (operand.dwords == 1 && literal >= -16 && literal <= 64) return decimal(literal);
  return hexadecimal(operand.type == Type::F64 ? operand.value >> 32 : operand.value & 0xffffffff);
}

std::string bare_text(const Operand& operand) {
  switch (operand.kind) {
    case Operand::Scalar: return scalar_text(operand);
    case Operand::Vector:
      return register_text(operand.index < kAccumulators ? "v" : "a", operand.index % kAccumulators,
                           operand.dwords);
    case Operand::Constant: return constant_text(operand);
    case Operand::VccZero: return "src_vccz";
    case Operand::ExecZero: return "src_execz";
    case Operand::Scc: return "src_scc";
    default: return "off";
  }
}

std::string mnemonic(const Instruction& in) {
  constexpr std::array kFloatPredicates{"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                        "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
  constexpr std::array kIntegerPredicates{"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};
  constexpr std::array kSegments{"flat_", "scratch_", "global_", "buffer_"};
  constexpr std::array kForms{"_e32", "_e64", "_sdwa", "_dpp"};
  std::string name = in.opcode->name;
  if (in.opcode->encoding == Encoding::Memory) {
    name.insert(0, kSegments[static_cast<int>(in.encoding) - static_cast<int>(Encoding::Flat)]);
  }
  if (in.has(kPredicates)) {
    const bool floats = is_float(in.opcode->sources[0]);
    name.replace(name.find('*'), 1,
                 floats ? kFloatPredicates[in.predicate()] : kIntegerPredicates[in.predicate()]);
    if (in.writes_exec()) name.insert(name.find("_cmp") + 4, "x");
  }
  if (in.encoding >= Encoding::Vop2 && in.encoding <= Encoding::Vopc && !in.has(kOneForm)) {
    name += kForms[static_cast<size_t>(in.form)];
  }
  return name;
}

std::string dpp_control_text(u32 control) {
  constexpr std::array kRowShifts{"row_shl:", "row_shr:", "row_ror:"};
  constexpr std::array kWaveShifts{"wave_shl:1", "wave_rol:1", "wave_shr:1", "wave_ror:1"};
  constexpr std::array kOthers{"row_mirror", "row_half_mirror", "row_bcast:15", "row_bcast:31"};
  if (control >= 0x150) return "row_newbcast:" + decimal(control & 15);
  if (control >= 0x140) return kOthers[control & 3];
  if (control >= 0x130) return kWaveShifts[field(control, 3, 2)];
  if (control >= 0x100) return kRowShifts[field(control, 5, 4)] + decimal(control & 15);
  std::string text = "quad_perm:[";
  for (u32 lane = 0; lane < 4; ++lane) {
    text.append(decimal(dpp_source_lane(control, lane))).append(lane < 3 ? "," : "]");
  }
  return text;
}

class Printer {
 public:
  explicit Printer(const Instruction& instruction) : in_(instruction), text_(mnemonic(in_)) {}

  std::string print() {
    if (in_.encoding < Encoding::Smem) {
      scalar();
    } else if (in_.encoding == Encoding::Smem) {
      scalar_memory();
    } else if (in_.encoding < Encoding::Ds) {
      vector();
    } else {
      memory();
    }
    return text_;
  }

 private:
  void add(const std::string& operand) {
    text_.append(operands_++ == 0 ? " " : ", ").append(operand);
  }

  void add(const Operand& operand) {
    if (!operand || operand.implicit) return;
    std::string text = bare_text(operand);
    if (operand.abs) text = "|" + text + "|";
    if (operand.neg && !in_.has(kPacked)) {
      text = operand.kind == Operand::Constant && !operand.abs ? "neg(" + text + ")" : "-" + text;
    }
    add(operand.sign_extends ? "sext(" + text + ")" : text);
  }

  void modifier(const char* name, bool present = true) {
    if (present) text_.append(" ").append(name);
  }

  void valued(const char* name, const std::string& value) {
    text_.append(" ").append(name).append(":").append(value);
  }

  void number(const char* name, i32 value) {
    if (value != 0) valued(name, decimal(value));
  }

  // One bit for each source, and then maybe one for the result.
  void bit_list(const char* name, bool (*test)(const Operand&), bool usual,
                bool with_result = false) {
    std::string list;
    for (const Operand& operand : in_.sources) {
      if (operand && !operand.implicit) list += test(operand) ? ",1" : ",0";
    }
    if (with_result) list += test(in_.result) ? ",1" : ",0";
    if (list.find(usual ? '0' : '1') != std::string::npos) valued(name, "[" + list.substr(1) + "]");
  }

  void scalar() {
    const u32 immediate = in_.immediate & 0xffff;
    const bool immediate_first = in_.opcode->execute == set_hardware_register;
    if (immediate_first) add(hexadecimal(immediate));
    add(in_.result);
    for (const Operand& operand : in_.sources) add(operand);
    if (in_.has_immediate && !immediate_first) {
      const Executor execute = in_.opcode->execute;
      const bool small = in_.encoding != Encoding::Sopk && immediate <= 64;
      add(small || execute == branch || execute == call ? decimal(immediate)
                                                        : hexadecimal(immediate));
    }
  }

  void scalar_memory() {
    add(in_.result);
    for (const Operand& operand : in_.sources) add(operand);
    const std::string offset =
        (in_.immediate < 0 ? "-" : "") + hexadecimal(std::abs(in_.immediate));
    if (in_.has_immediate && in_.sources[kScalarOffset]) {
      valued("offset", offset);
    } else if (in_.has_immediate) {
      add(offset);
    }
    modifier("glc", in_.sc0);
  }

  void vector() {
    add(in_.result);
    add(in_.carry);
    for (const Operand& operand : in_.sources) add(operand);
    const auto is_high = [](const Operand& operand) { return operand.part == Part::Word1; };
    if (in_.has(kSelectsHalves)) bit_list("op_sel", is_high, false, true);
    if (in_.has(kMixed)) {
      bit_list("op_sel", is_high, false);
      bit_list("op_sel_hi", [](const Operand& o) { return o.type == Type::F16; }, false);
    }
    if (in_.has(kPacked)) {
      bit_list("op_sel", [](const Operand& o) { return o.upper; }, false);
      bit_list("op_sel_hi", [](const Operand& o) { return o.upper_for_high; }, true);
      bit_list("neg_lo", [](const Operand& o) { return o.neg; }, false);
      bit_list("neg_hi", [](const Operand& o) { return o.neg_for_high; }, false);
    }
    number("abid", in_.immediate);
    modifier("clamp", in_.clamp);
    if (in_.form == Form::Sdwa) sdwa();
    if (in_.form == Form::Dpp) {
      modifier(dpp_control_text(in_.dpp.control).c_str());
      valued("row_mask", hexadecimal(in_.dpp.rows));
      valued("bank_mask", hexadecimal(in_.dpp.banks));
      modifier("bound_ctrl:1", in_.dpp.zero_if_invalid);
    }
  }

  void sdwa() {
    constexpr std::array kParts{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3",
                                "WORD_0", "WORD_1", "DWORD"};
    constexpr std::array kUnused{"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"};
    if (in_.encoding != Encoding::Vopc && !in_.has(kWholeResult)) {
      valued("dst_sel", kParts[static_cast<size_t>(in_.result.part)]);
      valued("dst_unused", kUnused[static_cast<size_t>(in_.unused)]);
    }
    valued("src0_sel", kParts[static_cast<size_t>(in_.sources[0].part)]);
    if (in_.sources[1]) valued("src1_sel", kParts[static_cast<size_t>(in_.sources[1].part)]);
  }

  void memory() {
    const auto& sources = in_.sources;
    add(in_.result);
    if (in_.encoding == Encoding::Ds || in_.encoding == Encoding::Flat) {
      for (const Operand& operand : sources) add(operand);
    } else if (in_.encoding != Encoding::Buffer) {
      add(bare_text(sources[kAddress]));
      add(sources[kData]);
      add(bare_text(sources[kBase]));
    } else if (in_.opcode->access != Access::None) {
      add(sources[kData]);
      add(bare_text(sources[kAddress]));
      add(sources[kBase]);
      add(sources[kScalarOffset]);
    }
    modifier("idxen", in_.indexed);
    modifier("offen", in_.offset_in_register);
    number(in_.has(kTwoPlaces) ? "offset0" : "offset", in_.immediate);
    number("offset1", in_.second_offset);
    modifier("sc0", in_.sc0);
    modifier("nt", in_.nt);
    modifier("sc1", in_.sc1);
    modifier("lds", in_.to_lds && in_.encoding == Encoding::Buffer);
  }

  const Instruction& in_;
  std::string text_;
  int operands_ = 0;
};

}  // namespace

std::string disassemble(const Instruction& instruction) { return Printer(instruction).print(); }

}  // namespace emulator

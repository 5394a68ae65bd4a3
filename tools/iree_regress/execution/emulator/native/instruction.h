// A row of the table of instructions, and an instruction as the decoder gives it.
#pragma once

#include <array>
#include <span>
#include <string>

#include "numbers.h"

namespace emulator {

struct Instruction;
struct Wave;

constexpr u32 kLanes = 64;

// Numbers of scalar registers, and where the accumulators start among the vector registers.
constexpr u16 kVcc = 106;
constexpr u16 kM0 = 124;
constexpr u16 kExec = 126;
constexpr u16 kAccumulators = 256;

// The high dwords of the flat addresses that stand for LDS and for scratch.
constexpr u32 kSharedAperture = 0x10000;
constexpr u32 kPrivateAperture = 0x20000;

// A VOP1, VOP2 or VOPC row also serves its VOP3, SDWA and DPP forms, and a Memory row serves the
// flat, global, scratch and buffer encodings.
enum class Encoding : u8 {
  Sop2,
  Sopk,
  Sop1,
  Sopc,
  Sopp,
  Smem,
  Vop2,
  Vop1,
  Vopc,
  Vop3,
  Vop3p,
  Ds,
  Memory,
  Flat,
  Scratch,
  Global,
  Buffer,
};

// Bit is one bit for each lane, or SCC. LaneId is the lane's own number, and has no encoding.
enum class Type : u8 { None, B16, F16, B32, F32, B64, I64, F64, Bit, LaneId };

constexpr bool is_float(Type type) {
  return type == Type::F16 || type == Type::F32 || type == Type::F64;
}
constexpr bool is_short(Type type) { return type == Type::B16 || type == Type::F16; }
constexpr u8 dwords_of(Type type) {
  return type == Type::B64 || type == Type::I64 || type == Type::F64 || type == Type::Bit ? 2 : 1;
}

enum Trait : u32 {
  kAccumulates = 1 << 0,   // the destination is also the last source
  kCarries = 1 << 1,       // a second result goes to SCC, or to a bit for each lane
  kTestsZero = 1 << 2,     // SCC says whether the result is not zero
  kWritesExec = 1 << 3,    // a comparison's result also goes to EXEC
  kPredicates = 1 << 4,    // the row stands for a comparison with each predicate
  kRawFloats = 1 << 5,     // floats take abs and neg, but are neither widened nor flushed
  kFlushes = 1 << 6,       // denormals are flushed whatever the mode says
  kRoundsToEven = 1 << 7,  // whatever the mode says
  kRoundsToZero = 1 << 8,
  kSelectsHalves = 1 << 9,   // op_sel picks halves, and the result's other half is kept
  kPacked = 1 << 10,         // done for the low halves and for the high halves
  kMixed = 1 << 11,          // op_sel_hi says which sources are f16
  kWritesHigh = 1 << 12,     // the result, or the data of a load or store, is the high half
  kLiteralSecond = 1 << 13,  // v_fmamk
  kLiteralThird = 1 << 14,   // v_fmaak
  kOneForm = 1 << 15,        // no VOP3, SDWA or DPP form
  kScalarResult = 1 << 16,   // a vector instruction that writes a scalar register
  kFromAccumulator = 1 << 17,
  kToAccumulator = 1 << 18,
  kHalfOnly = 1 << 19,  // a d16 load
  kSigned = 1 << 20,
  kReturns = 1 << 21,    // an LDS atomic that returns the old value
  kTwoValues = 1 << 22,  // an atomic that takes two values
  kTwoPlaces = 1 << 23,  // ds_read2 and ds_write2
  kStride64 = 1 << 24,   // their offsets count 64 elements
  kToLds = 1 << 25,
  kSparse = 1 << 26,
  kWholeResult = 1 << 27,  // its SDWA form selects only from the source
};

// Each pointer is to one row of 64 lanes, followed by the row of high dwords for a 64-bit type.
// The result has three rows: low dwords, high dwords and carries.
using LaneFunction = void (*)(u32* result, const u32* const* sources);

struct ScalarResult {
  u64 value;
  bool carry;
};
using ScalarFunction = ScalarResult (*)(const u64* sources);

using Executor = void (*)(Wave&, const Instruction&);

enum class Access : u8 { None, Load, Store, Atomic };
enum class Element : u8 { F64, F32, Xf32, F16, Bf16, Fp8, Bf8, I8 };

struct MatrixShape {
  u8 size = 0;   // M and N
  u8 depth = 0;  // K
  u8 blocks = 0;
  Element a = Element::F32;
  Element b = Element::F32;
};

struct Opcode {
  Encoding encoding;
  u16 number;
  const char* name;
  Executor execute;
  u32 traits = 0;
  Type result = Type::None;
  std::array<Type, 4> sources{};
  LaneFunction lanes = nullptr;
  LaneFunction saturating = nullptr;  // in place of `lanes`, for an integer result with clamp
  ScalarFunction scalar = nullptr;    // for an atomic: of the old value and the data
  Access access = Access::None;
  u8 bytes = 0;  // that one lane moves
  MatrixShape shape{};

  [[nodiscard]] constexpr bool has(u32 trait) const { return (traits & trait) != 0; }
};

std::span<const Opcode> instruction_table();

// The part of a dword that SDWA or op_sel picks.
enum class Part : u8 { Byte0, Byte1, Byte2, Byte3, Word0, Word1, Dword };
enum class Unused : u8 { Pad, SignExtend, Preserve };

struct Operand {
  enum Kind : u8 { None, Scalar, Vector, Constant, VccZero, ExecZero, Scc, LaneId };

  Kind kind = None;
  Type type = Type::None;
  u8 dwords = 1;
  bool implicit = false;  // not written in assembly
  u16 index = 0;          // of the register; for a constant, its code in the encoding
  Part part = Part::Dword;
  bool sign_extends = false;
  bool abs = false;
  bool neg = false;
  // Of a packed instruction, `neg` and `upper` are for the low result, and these for the high one.
  bool upper = false;
  bool upper_for_high = false;
  bool neg_for_high = false;
  u64 value = 0;

  explicit operator bool() const { return kind != None; }
};

enum class Form : u8 { Plain, Vop3, Sdwa, Dpp };

struct Dpp {
  u16 control = 0;
  u8 rows = 0;
  u8 banks = 0;
  bool zero_if_invalid = false;  // bound_ctrl
};

// Which of `sources` a memory instruction's operands are.
enum MemoryOperand : u8 { kAddress, kData, kBase, kScalarOffset, kSecondData = kBase };

struct Instruction {
  const Opcode* opcode = nullptr;
  Encoding encoding = Encoding::Sopp;
  Form form = Form::Plain;
  u8 size = 4;
  u16 number = 0;  // the opcode's, with a comparison's predicate
  u16 cost = 1;    // towards the budget
  Operand result;
  Operand carry;
  std::array<Operand, 4> sources;
  bool clamp = false;
  Unused unused = Unused::Pad;
  Dpp dpp;
  i32 immediate = 0;  // or offset; for a sparse matrix, which set of indices
  i32 second_offset = 0;
  bool has_immediate = false;
  bool indexed = false;             // idxen
  bool offset_in_register = false;  // offen
  bool to_lds = false;
  bool sc0 = false;
  bool sc1 = false;
  bool nt = false;

  [[nodiscard]] bool has(u32 trait) const { return opcode->has(trait); }
  [[nodiscard]] u32 predicate() const { return number & (is_float(opcode->sources[0]) ? 15 : 7); }
  [[nodiscard]] bool writes_exec() const {
    return has(kWritesExec) || (has(kPredicates) && bit(number, 4));
  }
};

// Stops with "not run" unless every bit is understood. `words` has the next two dwords.
Instruction decode(u64 words);
// As LLVM writes it.
std::string disassemble(const Instruction& instruction);

}  // namespace emulator

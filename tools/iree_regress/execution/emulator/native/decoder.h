// What the decoders of the scalar, vector and memory encodings share.
#pragma once

#include "instruction.h"

namespace emulator {

constexpr u32 kLiteralCode = 255;
constexpr u32 kFirstVectorCode = 256;

class Decoder {
 public:
  explicit Decoder(u64 words) : words_(words) {}
  Instruction decode();

 private:
  [[nodiscard]] u32 bits(int high, int low) const { return field(words_, high, low); }
  [[nodiscard]] bool flag(u32 position) const { return bit(words_, position); }
  void require(bool understood, const char* what) const;
  const Opcode& look_up(Encoding encoding, u32 number);

  [[nodiscard]] Operand scalar_register(u32 number, u32 dwords) const;
  [[nodiscard]] Operand vector_register(u32 number, u32 dwords, bool accumulator = false) const;
  Operand source(u32 code, Type type);
  void add_implicit_sources(size_t given);

  void scalar_alu(Encoding encoding, u32 number);
  void scalar_immediate();
  void program_control();

  void vector_result(u32 number);
  void short_vector(Encoding encoding, u32 number);
  void sdwa();
  void dpp();
  void long_vector();
  void packed_vector();
  void matrix();
  void check_modifiers() const;

  void scalar_memory();
  void data_share();
  void flat();
  void buffer();
  void memory_data(u32 data, u32 result);

  u64 words_;
  Instruction out_;
};

}  // namespace emulator

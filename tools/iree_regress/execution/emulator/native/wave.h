// The state of a wave, and the executors that the table of instructions names.
#pragma once

#include <vector>

#include "conflicts.h"
#include "device_memory.h"
#include "instruction.h"

namespace emulator {

// The MODE register.
struct Mode {
  static constexpr u32 kRequired = 0x300;  // DX10_CLAMP and IEEE, which HIP's kernels have on
  static constexpr u32 kUsual = 0x3f0;     // round to even, and keep denormals

  u32 bits = kUsual;

  [[nodiscard]] u32 rounding(Type type) const { return bits >> (type == Type::F32 ? 0 : 2) & 3; }
  [[nodiscard]] bool flushes_input(Type type) const {
    return !bit(bits, type == Type::F32 ? 4 : 6);
  }
  [[nodiscard]] bool flushes_output(Type type) const {
    return !bit(bits, type == Type::F32 ? 5 : 7);
  }
  // Stops with "not run" if it asks for more than rounding and denormal modes.
  void set(u32 value);
};

// A buffer that one of the kernel's arguments points into.
struct Binding {
  const Buffer* buffer;
  u32 argument;
  bool read_only;  // by the kernel's metadata, of every argument that points into it
};

// What the waves of one launch share.
struct Dispatch {
  std::vector<Binding> bindings;
  Turns turns;
  u32 scratch_bytes = 0;  // of each lane
  bool dynamic_stack = false;
  u32 vector_registers = 0;
};

struct Lds {
  std::vector<u8> bytes;
  std::vector<History> histories;
};

// What a pointer to a service of the driver, such as printf, is given as.
constexpr u64 kAbsentService = u64{0x30000} << 32;

struct Wave {
  enum State : u8 { Running, AtBarrier, Ended };

  alignas(64) std::array<u32, size_t{2} * kAccumulators * kLanes> vectors;
  std::array<u32, 128> scalars;
  u64 pc;  // of the next instruction
  bool scc;
  bool indexing;  // M0 is added to the numbers of vector registers
  Mode mode;
  State state;
  Dispatch* dispatch;
  Lds* lds;
  std::vector<u8> scratch;  // one lane's after another

  u32* row(u32 index) { return &vectors[size_t{index} * kLanes]; }
  [[nodiscard]] u64 pair(u32 index) const { return read_as<u64>(&scalars[index]); }
  void set_pair(u32 index, u64 value) { write_as(&scalars[index], value); }
  [[nodiscard]] u64 exec() const { return pair(kExec); }

  // Of an operand that is the same for every lane. An absent one is 0.
  [[nodiscard]] u64 read(const Operand& operand) const {
    switch (operand.kind) {
      case Operand::Scalar:
        return operand.dwords == 1 ? scalars[operand.index] : pair(operand.index);
      case Operand::VccZero: return pair(kVcc) == 0 ? 1 : 0;
      case Operand::ExecZero: return exec() == 0 ? 1 : 0;
      case Operand::Scc: return scc ? 1 : 0;
      default: return operand.value;
    }
  }

  void write(const Operand& scalar, u64 value) {
    if (scalar.dwords == 2) {
      set_pair(scalar.index, value);
    } else {
      scalars[scalar.index] = static_cast<u32>(value);
    }
  }
};

template <class Visit> void for_each_lane(u64 lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<u32>(std::countr_zero(lanes)));
}

// scalar_unit.cpp
void execute_scalar(Wave& wave, const Instruction& in);
void save_exec(Wave& wave, const Instruction& in);
void branch(Wave& wave, const Instruction& in);
void jump(Wave& wave, const Instruction& in);
void call(Wave& wave, const Instruction& in);
void end_program(Wave& wave, const Instruction& in);
void wait_at_barrier(Wave& wave, const Instruction& in);
void trap(Wave& wave, const Instruction& in);
void do_nothing(Wave& wave, const Instruction& in);
void get_hardware_register(Wave& wave, const Instruction& in);
void set_hardware_register(Wave& wave, const Instruction& in);
void set_indexing(Wave& wave, const Instruction& in);

// vector_unit.cpp
void execute_vector(Wave& wave, const Instruction& in);
void execute_packed(Wave& wave, const Instruction& in);
void move_packed(Wave& wave, const Instruction& in);
// Copies a row of 64 values to the lanes that are set.
void write_lanes(u32* to, const u32* from, u64 lanes);

// cross_lane.cpp
constexpr i32 kNoLane = -1;
constexpr i32 kUnknownControl = -2;
i32 dpp_source_lane(u32 control, u32 lane);
void read_lane(Wave& wave, const Instruction& in);
void write_lane(Wave& wave, const Instruction& in);
void swap_registers(Wave& wave, const Instruction& in);
void swizzle(Wave& wave, const Instruction& in);
void permute_forward(Wave& wave, const Instruction& in);
void permute_backward(Wave& wave, const Instruction& in);

// memory_unit.cpp
void load_scalars(Wave& wave, const Instruction& in);
void access_lds(Wave& wave, const Instruction& in);
void access_memory(Wave& wave, const Instruction& in);

// matrix_unit.cpp
u32 element_bytes(Element element);
void multiply_matrices(Wave& wave, const Instruction& in);

}  // namespace emulator

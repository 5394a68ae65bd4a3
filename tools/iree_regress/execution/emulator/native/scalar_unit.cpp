// Executes scalar arithmetic and control flow.
#include "report.h"
#include "wave.h"

namespace emulator {
namespace {

// The bits of MODE that an s_getreg or s_setreg names.
struct ModeField {
  u32 shift;
  u32 mask;

  explicit ModeField(const Instruction& in)
      : shift(field(in.immediate, 10, 6)),
        mask(static_cast<u32>(((u64{2} << field(in.immediate, 15, 11)) - 1) << shift)) {
    if (field(in.immediate, 5, 0) != 1) {
      stop(Ending::NotRun, "needs a hardware register that the emulator lacks");
    }
  }
};

bool is_taken(const Wave& wave, u32 opcode) {
  switch (opcode) {
    case 4: return !wave.scc;
    case 5: return wave.scc;
    case 6: return wave.pair(kVcc) == 0;
    case 7: return wave.pair(kVcc) != 0;
    case 8: return wave.exec() == 0;
    case 9: return wave.exec() != 0;
    default: return true;
  }
}

ScalarResult compute_scalar(const Wave& wave, const Instruction& in) {
  const std::array sources{wave.read(in.sources[0]), wave.read(in.sources[1]),
                           wave.read(in.sources[2])};
  return in.opcode->scalar(sources.data());
}

}  // namespace

void Mode::set(u32 value) {
  if ((value & ~u32{0xff}) != kRequired) {
    stop(Ending::NotRun,
         "needs a floating-point mode that the emulator lacks, " + hexadecimal(value));
  }
  bits = value;
}

void execute_scalar(Wave& wave, const Instruction& in) {
  const ScalarResult result = compute_scalar(wave, in);
  if (in.result) wave.write(in.result, result.value);
  if (in.has(kCarries)) wave.scc = result.carry;
  if (in.has(kTestsZero)) wave.scc = result.value != 0;
}

void save_exec(Wave& wave, const Instruction& in) {
  const u64 exec = compute_scalar(wave, in).value;
  wave.write(in.result, in.has(kWritesExec) ? exec : wave.exec());
  wave.set_pair(kExec, exec);
  wave.scc = exec != 0;
}

void branch(Wave& wave, const Instruction& in) {
  if (is_taken(wave, in.number)) wave.pc += i64{4} * in.immediate;
}

// s_getpc, s_setpc and s_swappc.
void jump(Wave& wave, const Instruction& in) {
  const u64 target = in.sources[0] ? wave.read(in.sources[0]) : wave.pc;
  if (in.result) wave.write(in.result, wave.pc);
  wave.pc = target;
}

void call(Wave& wave, const Instruction& in) {
  wave.write(in.result, wave.pc);
  wave.pc += i64{4} * in.immediate;
}

void end_program(Wave& wave, const Instruction& /*in*/) { wave.state = Wave::Ended; }

void wait_at_barrier(Wave& wave, const Instruction& /*in*/) { wave.state = Wave::AtBarrier; }

void trap(Wave& /*wave*/, const Instruction& in) {
  // With no debugger attached, the driver's handler returns from llvm.debugtrap.
  if ((in.immediate & 0xff) != 3) stop(Ending::Trap, "aborts the kernel");
}

// Waits, hints and cache control: every access is over, and seen by all, before the next begins.
void do_nothing(Wave& /*wave*/, const Instruction& /*in*/) {}

void get_hardware_register(Wave& wave, const Instruction& in) {
  const ModeField part(in);
  wave.write(in.result, (wave.mode.bits & part.mask) >> part.shift);
}

void set_hardware_register(Wave& wave, const Instruction& in) {
  const ModeField part(in);
  const u32 value = static_cast<u32>(wave.read(in.sources[0])) << part.shift;
  wave.mode.set((wave.mode.bits & ~part.mask) | (value & part.mask));
}

// s_set_gpr_idx_on, _off, _idx and _mode. M0 has the index, and which operands it applies to.
void set_indexing(Wave& wave, const Instruction& in) {
  u32& m0 = wave.scalars[kM0];
  if (in.sources[0]) m0 = (m0 & ~u32{0xff}) | field(wave.read(in.sources[0]), 7, 0);
  if (in.has_immediate) m0 = (m0 & ~u32{0xf000}) | field(in.immediate, 3, 0) << 12;
  if (static_cast<bool>(in.sources[0]) == in.has_immediate) wave.indexing = in.has_immediate;
}

}  // namespace emulator

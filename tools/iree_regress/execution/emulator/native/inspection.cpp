// Entry points that are not HIP's, with which the decoder is checked against LLVM's.
#include <cstdio>

#include "hip.h"
#include "instruction.h"

namespace emulator {

// Gives the instruction's size and text, or 0 and the reason why it would not be run.
EMULATOR_API int emulator_disassemble(u64 words, char* text, size_t capacity) {
  try {
    const Instruction instruction = decode(words);
    std::snprintf(text, capacity, "%s", disassemble(instruction).c_str());
    return instruction.size;
  } catch (const Stop& stop) {
    std::snprintf(text, capacity, "%s", stop.reason.c_str());
    return 0;
  }
}

// The name in a row of the table, or null after the last.
EMULATOR_API const char* emulator_table_row(size_t index) {
  return index < instruction_table().size() ? instruction_table()[index].name : nullptr;
}

}  // namespace emulator

// What the emulator tells the program that started the run. launch.py reads it.
#pragma once

#include <exception>
#include <string>

#include "numbers.h"

namespace emulator {

enum class Ending : u8 {
  NotRun,       // a limit of the emulator, which says nothing about the program
  MemoryError,  // an access outside a buffer
  Trap,         // anything else that would stop the program on the hardware
};

// Thrown to end the run. Whoever knows the kernel and the instruction adds them on the way up.
struct Stop : std::exception {
  Stop(Ending ending, std::string reason) : ending(ending), reason(std::move(reason)) {}

  Ending ending;
  std::string reason;
};

[[noreturn]] void stop(Ending ending, const std::string& reason);
[[noreturn]] void stop(Ending ending, const char* reason);
std::string decimal(i64 number);
std::string hexadecimal(u64 number);

// The value of IREE_REGRESS_EMULATOR_<name>.
std::string setting(const char* name, const char* otherwise);

struct Totals {
  u64 instructions = 0;
  u64 work = 0;  // instructions, weighted by what they cost to emulate
  bool order_matters = false;
};
Totals& totals();

// Until `report_idle`, the report says that the emulator died while doing this. So its own crash,
// by whatever signal, never passes for the runtime's.
void report_busy(const std::string& activity);
void report_idle();
[[noreturn]] void report_and_exit(const Stop& stop);

}  // namespace emulator

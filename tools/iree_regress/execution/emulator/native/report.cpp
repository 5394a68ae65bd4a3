#include "report.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

namespace emulator {
namespace {

// One write of one size replaces the whole report, so that it is never seen in part.
void write_report(const char* key, const std::string& text) {
  constexpr size_t kSize = 2048;
  static const std::string path = setting("REPORT", "");
  if (path.empty()) return;
  static const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  std::string lines = "instructions " + decimal(static_cast<i64>(totals().instructions));
  lines += totals().order_matters ? "\norder_matters 1\n" : "\norder_matters 0\n";
  if (!text.empty()) lines.append(key).append(" ").append(text);
  lines.resize(kSize, '\n');
  if (pwrite(file, lines.data(), kSize, 0) != kSize) {
    std::perror(("the emulator cannot write " + path).c_str());
    _exit(EXIT_FAILURE);
  }
}

}  // namespace

void stop(Ending ending, const std::string& reason) { throw Stop{ending, reason}; }
void stop(Ending ending, const char* reason) { throw Stop{ending, reason}; }

std::string decimal(i64 number) { return std::to_string(number); }

std::string hexadecimal(u64 number) {
  std::array<char, 24> text{};
  std::snprintf(text.data(), text.size(), "0x%" PRIx64, number);
  return text.data();
}

std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv((std::string("IREE_REGRESS_EMULATOR_") + name).c_str());
  return value != nullptr ? value : otherwise;
}

Totals& totals() {
  static Totals totals;
  return totals;
}

void report_busy(const std::string& activity) {
  write_report("not_run", "the emulator died while " + activity);
}

void report_idle() { write_report("", ""); }

// The process ends here, as it does on a GPU's memory fault: given an error code in the middle of
// a command buffer, some releases' runtimes wait for ever.
void report_and_exit(const Stop& stop) {
  constexpr std::array kKeys{"not_run", "memory_error", "trap"};
  write_report(kKeys[static_cast<size_t>(stop.ending)], stop.reason);
  std::fprintf(stderr, "emulator: %s\n", stop.reason.c_str());
  _exit(EXIT_FAILURE);
}

}  // namespace emulator

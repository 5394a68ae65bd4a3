// What the files of the stand-in for libamdhip64 share.
//
// All work is done at once, inside the call that asks for it. That is one of the orders that HIP
// allows, so streams and events need no state.
#pragma once

#include <exception>
#include <mutex>

#include "numbers.h"
#include "report.h"

#define EMULATOR_API extern "C" __attribute__((visibility("default")))
// An entry point that has nothing to do here.
#define EMULATOR_NO_WORK(name) \
  EMULATOR_API int name() { return emulator::kSuccess; }

namespace emulator {

enum HipError : u16 {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kInvalidDevice = 101,
  kNotFound = 500,
  kNotRegistered = 713,
};

inline std::mutex& device_mutex() {
  static std::mutex& mutex = *new std::mutex;
  return mutex;
}

// Runs the body of an entry point, alone.
template <class Body> int guarded(Body body) {
  const std::lock_guard lock(device_mutex());
  try {
    return body();
  } catch (const Stop& stop) {
    report_and_exit(stop);
  } catch (const std::exception& error) {
    report_and_exit({Ending::NotRun, std::string("the emulator failed: ") + error.what()});
  }
}

// The runtime only compares handles with null, and hands them back.
inline int give_handle(void** handle) {
  *handle = new char;
  return kSuccess;
}

inline int take_handle(void* handle) {
  delete static_cast<char*>(handle);
  return kSuccess;
}

// Either side may be the host's own memory. Both stop at an access outside a device's buffer.
void copy_bytes(void* to, const void* from, size_t size);
void fill_elements(void* to, u32 value, size_t element_size, size_t count);

}  // namespace emulator

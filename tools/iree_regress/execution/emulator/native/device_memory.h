// The buffers that a kernel may touch. A device address is the host's address of the same byte.
#pragma once

#include <string>

#include "conflicts.h"
#include "numbers.h"

namespace emulator {

constexpr u64 kDeviceMemory = u64{192} << 30;

struct Buffer {
  u8* bytes = nullptr;
  u64 size = 0;
  History* histories = nullptr;
  bool borrowed = false;  // the host's own memory, which has no empty space around it
  bool freed = false;

  [[nodiscard]] u64 start() const { return reinterpret_cast<u64>(bytes); }
  [[nodiscard]] bool holds(u64 address, u64 length) const {
    return address - start() <= size && length <= size - (address - start());
  }
};

void poison(void* bytes, u64 size);

// Poisoned, and so far from every other buffer that a stray access meets none.
Buffer& allocate(u64 size);
void borrow(void* bytes, u64 size);
// False if there is no such buffer.
bool release(void* bytes, bool borrowed);

// The live buffer that has the byte at this address, or else null.
Buffer* buffer_at(u64 address);
// The buffer, live or freed, that an access to this address has strayed from, or else null.
const Buffer* buffer_near(u64 address);
// Where an access lies, in words and without addresses. `name` is what to call `buffer`.
std::string describe_stray(const Buffer* buffer, const std::string& name, u64 address, u64 size);

}  // namespace emulator

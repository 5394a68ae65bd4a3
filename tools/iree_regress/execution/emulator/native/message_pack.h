// Reads the MessagePack in which a code object describes its kernels.
#pragma once

#include <string_view>

#include "numbers.h"
#include "report.h"

namespace emulator {

// One value, and whatever follows it. A value that is absent reads as 0, as "" and as empty.
class Packed {
 public:
  Packed() = default;
  explicit Packed(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] u64 number() const { return header().number; }
  [[nodiscard]] std::string_view text() const {
    return bytes_.substr(header().size, header().payload);
  }

  // How many values an array holds; a map holds its keys and values in turn.
  [[nodiscard]] u64 count() const { return header().children; }
  [[nodiscard]] Packed first() const { return Packed(bytes_.substr(header().size)); }

  [[nodiscard]] Packed next() const {
    Packed rest = *this;
    for (u64 left = 1; left > 0; --left) {
      if (rest.bytes_.empty()) unreadable();
      const Header passed = rest.header();
      left += passed.children;
      rest.bytes_ = rest.bytes_.substr(passed.size + passed.payload);
    }
    return rest;
  }

  Packed operator[](std::string_view key) const {
    Packed entry = first();
    for (u64 left = count(); left > 0; left -= 2, entry = entry.next().next()) {
      if (entry.text() == key) return entry.next();
    }
    return {};
  }

 private:
  struct Header {
    size_t size = 0;
    u64 number = 0;
    u64 payload = 0;
    u64 children = 0;
  };

  [[noreturn]] static void unreadable() {
    stop(Ending::NotRun, "the emulator cannot read the code object's metadata");
  }

  [[nodiscard]] u64 big_endian(size_t size) const {
    u64 value = 0;
    for (const char byte : bytes_.substr(1, size)) value = value << 8 | static_cast<u8>(byte);
    return value;
  }

  [[nodiscard]] Header header() const {
    if (bytes_.empty()) return {};
    const u64 tag = static_cast<u8>(bytes_[0]);
    if (tag < 0x80) return {.size = 1, .number = tag};
    if (tag < 0x90) return {.size = 1, .children = 2 * (tag & 15)};
    if (tag < 0xa0) return {.size = 1, .children = tag & 15};
    if (tag < 0xc0) return {.size = 1, .payload = tag & 31};
    if (tag < 0xc4 || tag >= 0xe0) return {.size = 1, .number = tag == 0xc3 ? 1U : 0U};
    if (tag >= 0xcc && tag < 0xd4) {
      const size_t size = size_t{1} << (tag & 3);
      return {.size = 1 + size, .number = big_endian(size)};
    }
    if (tag < 0xd9) unreadable();
    const size_t size = tag < 0xdc ? size_t{1} << (tag - 0xd9) : size_t{2} << (tag & 1);
    if (tag < 0xdc) return {.size = 1 + size, .payload = big_endian(size)};
    return {.size = 1 + size, .children = big_endian(size) * (tag < 0xde ? 1 : 2)};
  }

  std::string_view bytes_;
};

}  // namespace emulator

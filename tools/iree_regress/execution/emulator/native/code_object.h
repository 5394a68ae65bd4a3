// Loads an ELF code object into device memory, as the ROCm runtime does.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device_memory.h"
#include "instruction.h"

namespace emulator {

class CodeObject;

// "Kernel Descriptor" in LLVM's "User Guide for AMDGPU Backend".
struct Descriptor {
  u32 lds_bytes;
  u32 scratch_bytes;
  u32 argument_bytes;
  u32 reserved0;
  i64 entry_offset;
  std::array<u32, 5> reserved1;
  u32 resources3;
  u32 resources1;
  u32 resources2;
  u16 properties;
  u16 preload;
  u32 reserved2;
};
static_assert(sizeof(Descriptor) == 64);

struct Argument {
  u32 offset;
  u32 size;
  std::string kind;
  bool read_only;
};

struct Kernel {
  std::string name;
  CodeObject* code;
  u64 descriptor_address;
  Descriptor descriptor;
  u32 most_threads;
  std::vector<Argument> arguments;
};

struct Symbol {
  std::string name;
  u64 address;
  u64 size;
};

// The chip that is emulated, such as gfx942.
const std::string& chip();

class CodeObject {
 public:
  explicit CodeObject(const u8* file);
  CodeObject(const CodeObject&) = delete;
  CodeObject& operator=(const CodeObject&) = delete;
  ~CodeObject() { release(image_->bytes, false); }

  // Null if there is none.
  [[nodiscard]] const Kernel* kernel(std::string_view name) const;
  [[nodiscard]] const Symbol* symbol(std::string_view name) const;

  // An instruction is decoded when it is first reached, so one that is never reached does no harm.
  const Instruction& instruction_at(u64 address) {
    const u64 index = (address - image_->start()) / 4;
    return index < decoded_.size() && decoded_[index] ? *decoded_[index] : decode_at(address);
  }

 private:
  const Instruction& decode_at(u64 address);
  void load_segments(const u8* file);
  void link(const u8* file);
  void read_metadata(std::string_view notes);

  Buffer* image_ = nullptr;
  std::vector<Symbol> symbols_;
  std::vector<Kernel> kernels_;
  std::vector<std::unique_ptr<Instruction>> decoded_;
};

}  // namespace emulator

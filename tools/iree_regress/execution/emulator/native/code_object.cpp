#include "code_object.h"

#include "message_pack.h"
#include "report.h"

namespace emulator {
namespace {

struct ElfHeader {
  std::array<u8, 16> identity;
  u16 type, machine;
  u32 version;
  u64 entry, segments, sections;
  u32 flags;
  u16 header_size, segment_size, segment_count, section_size, section_count, names;
};

struct ElfSegment {
  u32 type, flags;
  u64 offset, address, physical_address, file_size, size, alignment;
};

struct ElfSection {
  u32 name, type;
  u64 flags, address, offset, size;
  u32 link, info;
  u64 alignment, entry_size;
};

struct ElfSymbol {
  u32 name;
  u8 info, other;
  u16 section;
  u64 value, size;
};

struct ElfRelocation {
  u64 offset;
  u32 type, symbol;
  i64 addend;
};

constexpr u32 kLoadSegment = 1, kNoteSegment = 4;
constexpr u32 kRelocationSection = 4, kDynamicSymbolSection = 11;
constexpr u32 kAbsolute64 = 3, kRelative64 = 13;
constexpr u32 kMetadataNote = 32;

template <class T> T entry_of(const u8* table, u64 index) {
  return read_as<T>(table + index * sizeof(T));
}

[[noreturn]] void refuse(const std::string& reason) {
  stop(Ending::Trap, "HIP refuses the code object: " + reason);
}

void check_target(const ElfHeader& header) {
  if (std::memcmp(header.identity.data(), "\177ELF\2", 5) != 0) {
    stop(Ending::NotRun, "the emulator reads only code objects that are plain ELF files");
  }
  if (header.machine != 224 || header.type != 3) refuse("it is no linked program for an AMD GPU");
  const u32 machine = field(header.flags, 7, 0);
  if (machine != (chip() == "gfx940" ? 0x40 : 0x4c)) {
    stop(Ending::NotRun, "the code object is for another chip than " + chip());
  }
  if (field(header.flags, 11, 10) == 2) refuse("it is for a chip with SRAM ECC off");
}

}  // namespace

const std::string& chip() {
  static const std::string& name = *new std::string(setting("CHIP", "gfx942"));
  return name;
}

CodeObject::CodeObject(const u8* file) {
  const auto header = read_as<ElfHeader>(file);
  check_target(header);
  load_segments(file);
  link(file);
  for (u32 i = 0; i < header.segment_count; ++i) {
    const auto segment = entry_of<ElfSegment>(file + header.segments, i);
    if (segment.type != kNoteSegment) continue;
    read_metadata({reinterpret_cast<const char*>(file + segment.offset), segment.file_size});
  }
}

void CodeObject::load_segments(const u8* file) {
  const auto header = read_as<ElfHeader>(file);
  u64 end = 0;
  for (u32 i = 0; i < header.segment_count; ++i) {
    const auto segment = entry_of<ElfSegment>(file + header.segments, i);
    if (segment.type == kLoadSegment) end = std::max(end, segment.address + segment.size);
  }
  image_ = &allocate(end);
  std::memset(image_->bytes, 0, end);
  for (u32 i = 0; i < header.segment_count; ++i) {
    const auto segment = entry_of<ElfSegment>(file + header.segments, i);
    if (segment.type != kLoadSegment) continue;
    std::memcpy(image_->bytes + segment.address, file + segment.offset,
                std::min(segment.file_size, segment.size));
  }
  decoded_.resize(end / 4);
}

void CodeObject::link(const u8* file) {
  const auto header = read_as<ElfHeader>(file);
  const auto section_at = [&](u32 index) {
    return entry_of<ElfSection>(file + header.sections, index);
  };
  for (u32 i = 0; i < header.section_count; ++i) {
    const ElfSection section = section_at(i);
    if (section.type != kDynamicSymbolSection) continue;
    const char* names = reinterpret_cast<const char*>(file + section_at(section.link).offset);
    for (u64 n = 0; n < section.size / sizeof(ElfSymbol); ++n) {
      const auto symbol = entry_of<ElfSymbol>(file + section.offset, n);
      symbols_.push_back({names + symbol.name,
                          symbol.section == 0 ? 0 : image_->start() + symbol.value, symbol.size});
    }
  }
  for (u32 i = 0; i < header.section_count; ++i) {
    const ElfSection section = section_at(i);
    if (section.type != kRelocationSection) continue;
    for (u64 n = 0; n < section.size / sizeof(ElfRelocation); ++n) {
      const auto relocation = entry_of<ElfRelocation>(file + section.offset, n);
      u64 base = image_->start();
      if (relocation.type != kRelative64) {
        const Symbol& target = symbols_.at(relocation.symbol);
        if (target.address == 0) refuse("undefined symbol " + target.name);
        if (relocation.type != kAbsolute64) {
          stop(Ending::NotRun,
               "the emulator lacks relocations of type " + decimal(relocation.type));
        }
        base = target.address;
      }
      if (!image_->holds(image_->start() + relocation.offset, 8)) refuse("it is damaged");
      write_as(image_->bytes + relocation.offset, base + relocation.addend);
    }
  }
}

void CodeObject::read_metadata(std::string_view notes) {
  Packed kernels;
  while (notes.size() >= 12) {
    const auto [name_size, size, type] = read_as<std::array<u32, 3>>(notes.data());
    const u64 start = 12 + round_up(name_size, 4);
    if (type == kMetadataNote) kernels = Packed(notes.substr(start, size))["amdhsa.kernels"];
    notes.remove_prefix(std::min<u64>(start + round_up(size, 4), notes.size()));
  }
  Packed entry = kernels.first();
  for (u64 left = kernels.count(); left > 0; --left, entry = entry.next()) {
    const Symbol* descriptor = symbol(entry[".symbol"].text());
    if (descriptor == nullptr) refuse("a kernel has no descriptor");
    Kernel& kernel = kernels_.emplace_back();
    kernel.name = entry[".name"].text();
    kernel.code = this;
    kernel.descriptor_address = descriptor->address;
    kernel.descriptor =
        read_as<Descriptor>(image_->bytes + (descriptor->address - image_->start()));
    kernel.most_threads = entry[".max_flat_workgroup_size"].number();
    Packed argument = entry[".args"].first();
    for (u64 n = entry[".args"].count(); n > 0; --n, argument = argument.next()) {
      kernel.arguments.push_back({static_cast<u32>(argument[".offset"].number()),
                                  static_cast<u32>(argument[".size"].number()),
                                  std::string(argument[".value_kind"].text()),
                                  argument[".actual_access"].text() == "read_only"});
    }
  }
}

const Kernel* CodeObject::kernel(std::string_view name) const {
  for (const Kernel& kernel : kernels_) {
    if (kernel.name == name) return &kernel;
  }
  return nullptr;
}

const Symbol* CodeObject::symbol(std::string_view name) const {
  for (const Symbol& symbol : symbols_) {
    if (symbol.name == name && symbol.address != 0) return &symbol;
  }
  return nullptr;
}

const Instruction& CodeObject::decode_at(u64 address) {
  if (!image_->holds(address, 4)) stop(Ending::MemoryError, "a wave jumps out of the code object");
  const u64 index = (address - image_->start()) / 4;
  decoded_[index] = std::make_unique<Instruction>(decode(read_as<u64>(image_->bytes + 4 * index)));
  return *decoded_[index];
}

}  // namespace emulator

// Executes loads, stores and atomics. Each first finds where every lane's bytes are, checking the
// bounds, and then moves them.
#include "report.h"
#include "wave.h"

namespace emulator {
namespace {

// Where a lane's bytes are. The hardware reads zeros for those past `size`, and drops writes.
struct Place {
  u8* bytes;
  History* histories;  // of the memory that `offset` counts from; null if no other wave can see it
  u64 offset;
  u32 size;
};
using Places = std::array<Place, kLanes>;
constexpr Place kNowhere{};

const char* verb_of(Access access) { return access == Access::Load ? "reads " : "writes "; }

class GlobalMemory {
 public:
  GlobalMemory(const Dispatch& dispatch, Access access) : dispatch_(dispatch), access_(access) {}

  Place find(u64 address, u32 size) {
    if (!buffer_.holds(address, size)) look_up(address, size);
    const u64 offset = address - buffer_.start();
    return {buffer_.bytes + offset, buffer_.histories, offset, size};
  }

 private:
  [[nodiscard]] const Binding* binding_of(const Buffer* buffer) const {
    for (const Binding& binding : dispatch_.bindings) {
      if (binding.buffer == buffer) return &binding;
    }
    return nullptr;
  }

  [[gnu::noinline]] void look_up(u64 address, u32 size) {
    const Buffer* buffer = buffer_at(address);
    // LLVM widens a load to its alignment, as that cannot reach another page.
    const bool widened = access_ == Access::Load && address % std::bit_ceil(size) == 0;
    if (buffer == nullptr || !(buffer->holds(address, size) || widened)) stray(address, size);
    buffer_ = *buffer;
    // Reads of what nobody writes need no history. If the metadata is wrong, assume the worst.
    if (const Binding* binding = binding_of(buffer); binding != nullptr && binding->read_only) {
      buffer_.histories = nullptr;
      if (access_ != Access::Load) totals().order_matters = true;
    }
  }

  [[noreturn]] void stray(u64 address, u32 size) const {
    if (address >> 32 == kAbsentService >> 32) {
      stop(Ending::NotRun, "needs a service of the driver that the emulator lacks");
    }
    const Buffer* buffer = buffer_near(address);
    const Binding* binding = binding_of(buffer);
    const std::string name =
        binding != nullptr ? "the buffer of argument " + decimal(binding->argument) : "a buffer";
    stop(Ending::MemoryError, verb_of(access_) + describe_stray(buffer, name, address, size));
  }

  const Dispatch& dispatch_;
  Access access_;
  Buffer buffer_;  // the one found last
};

// The hardware checks each dword by itself.
u32 bytes_in_range(u64 offset, u32 size, u64 limit) {
  if (offset + size <= limit) return size;
  return offset < limit && size > 4 ? static_cast<u32>(limit - offset) / 4 * 4 : 0;
}

Place in_lds(Wave& wave, u32 address, u32 size) {
  const u32 inside = bytes_in_range(address, size, wave.lds->bytes.size());
  if (inside == 0) return kNowhere;
  return {&wave.lds->bytes[address], wave.lds->histories.data(), address, inside};
}

Place in_scratch(Wave& wave, const Instruction& in, u32 lane, u32 address) {
  const u32 limit = wave.dispatch->scratch_bytes;
  const u32 size = in.opcode->bytes;
  if (u64{address} + size <= limit)
    return {&wave.scratch[size_t{lane} * limit + address], nullptr, 0, size};
  if (wave.dispatch->dynamic_stack) stop(Ending::NotRun, "needs more stack than the emulator has");
  const Buffer scratch{.size = limit};
  const auto offset = static_cast<u64>(i64{static_cast<i32>(address)});
  stop(Ending::MemoryError,
       verb_of(in.opcode->access) +
           describe_stray(&scratch, "the lane's scratch memory", offset, size));
}

void find_flat(Wave& wave, const Instruction& in, Places& places) {
  GlobalMemory global(*wave.dispatch, in.opcode->access);
  const Operand& vector = in.sources[kAddress];
  const u32* low = wave.row(vector.index);
  const u64 base = wave.read(in.sources[kBase]) + in.immediate;
  const u32 size = in.opcode->bytes;
  for_each_lane(wave.exec(), [&](u32 lane) {
    const u32 high = vector.dwords == 2 ? low[lane + kLanes] : 0;
    const u64 address = base + (vector ? u64{high} << 32 | low[lane] : 0);
    const bool flat = in.encoding == Encoding::Flat;
    if (in.encoding == Encoding::Scratch || (flat && high == kPrivateAperture)) {
      places[lane] = in_scratch(wave, in, lane, static_cast<u32>(address));
    } else if (flat && high == kSharedAperture) {
      places[lane] = in_lds(wave, static_cast<u32>(address), size);
    } else {
      places[lane] = global.find(address, size);
    }
  });
}

void find_in_buffer(Wave& wave, const Instruction& in, Places& places) {
  const u64 first = wave.pair(in.sources[kBase].index);
  const u64 second = wave.pair(in.sources[kBase].index + 2);
  const u64 base = first & ((u64{1} << 48) - 1);
  const u32 stride = field(first, 61, 48);
  const u32 records = field(second, 31, 0);
  const u32 scalar_offset = static_cast<u32>(wave.read(in.sources[kScalarOffset]));
  const bool swizzled = bit(first, 63) || bit(second, 55);
  const bool has_format = field(second, 50, 47) != 0 || records == 0;
  if (wave.exec() != 0 && (swizzled || !has_format || (in.indexed && stride == 0))) {
    stop(Ending::NotRun, "needs a kind of buffer descriptor that the emulator lacks");
  }
  GlobalMemory global(*wave.dispatch, in.opcode->access);
  const u32* indices = wave.row(in.sources[kAddress].index);
  const u32* offsets = in.indexed ? indices + kLanes : indices;
  const u32 size = in.opcode->bytes;
  for_each_lane(wave.exec(), [&](u32 lane) {
    u64 offset = (in.offset_in_register ? offsets[lane] : 0) + static_cast<u32>(in.immediate);
    u32 inside = 0;
    if (in.indexed) {
      inside = indices[lane] < records ? size : 0;
      offset += u64{indices[lane]} * stride;
    } else {
      inside = bytes_in_range(offset, size, records);
      if (scalar_offset != 0 && inside != bytes_in_range(offset + scalar_offset, size, records)) {
        stop(Ending::NotRun,
             "depends on whether soffset is range-checked, on which AMD's manuals differ");
      }
    }
    if (in.opcode->access == Access::Atomic && inside < size) inside = 0;
    places[lane] = inside == 0 ? kNowhere : global.find(base + scalar_offset + offset, inside);
  });
}

// Notes accesses, until one is found that makes the order of the waves matter.
class Watcher {
 public:
  explicit Watcher(const Wave& wave)
      : turns_(wave.dispatch->turns),
        lds_(wave.lds->histories.data()),
        found_(totals().order_matters) {}

  void note(const Place& place, Touch touch) {
    if (found_ || place.histories == nullptr) return;
    Turns turns = turns_;
    if (place.histories == lds_) turns.launch = turns.workgroup;  // Each workgroup has its own.
    if (conflicts(place.histories, turns, place.offset, place.size, touch)) {
      found_ = totals().order_matters = true;
    }
  }

 private:
  Turns turns_;
  const History* lds_;
  bool found_;
};

// `rows` is the first register of the data.
void load(Wave& wave, const Instruction& in, const Places& places, u32* rows) {
  const u32 size = in.opcode->bytes;
  // With ECC, which an MI300 always has on, a d16 load clears the register's other half.
  const u32 kept = in.has(kHalfOnly) ? 0xffff : ~u32{0};
  const u32 shift = in.has(kWritesHigh) ? 16 : 0;
  const bool extends = in.has(kSigned);
  Watcher watcher(wave);
  for_each_lane(wave.exec(), [&](u32 lane) {
    const Place& place = places[lane];
    watcher.note(place, Touch::Read);
    if (size < 4) {
      const u32 value = place.size == 0 ? 0 : size == 1 ? *place.bytes : read_as<u16>(place.bytes);
      rows[lane] = ((extends ? sign_extend(value, 8 * size) : value) & kept) << shift;
      return;
    }
    for (u32 at = 0; at < size; at += 4) {
      rows[at / 4 * kLanes + lane] = at < place.size ? read_as<u32>(place.bytes + at) : 0;
    }
  });
}

// Gives the bits that changed.
template <class T> u32 replace(u8* bytes, u32 value) {
  const u32 changed = read_as<T>(bytes) ^ static_cast<T>(value);
  write_as(bytes, static_cast<T>(value));
  return changed;
}

void store(Wave& wave, const Instruction& in, const Places& places, const u32* rows) {
  const u32 shift = in.has(kWritesHigh) ? 16 : 0;
  Watcher watcher(wave);
  for_each_lane(wave.exec(), [&](u32 lane) {
    const Place& place = places[lane];
    u32 changed = 0;
    if (place.size == 1) changed = replace<u8>(place.bytes, rows[lane] >> shift);
    if (place.size == 2) changed = replace<u16>(place.bytes, rows[lane] >> shift);
    for (u32 at = 0; at + 4 <= place.size; at += 4) {
      changed |= replace<u32>(place.bytes + at, rows[at / 4 * kLanes + lane]);
    }
    watcher.note(place, changed != 0 ? Touch::Write : Touch::Rewrite);
  });
}

void update(Wave& wave, const Instruction& in, const Places& places) {
  const u32 size = in.opcode->bytes;
  const u32 data = in.sources[kData].index;
  const u32 second = in.encoding == Encoding::Ds ? in.sources[kSecondData].index : data + size / 4;
  Watcher watcher(wave);
  for_each_lane(wave.exec(), [&](u32 lane) {
    const auto value_of = [&](u32 index) {
      return wave.row(index)[lane] | (size == 8 ? u64{wave.row(index + 1)[lane]} << 32 : 0);
    };
    std::array<u64, 3> values{0, value_of(data), in.has(kTwoValues) ? value_of(second) : 0};
    if (const Place& place = places[lane]; place.size == size) {
      std::memcpy(values.data(), place.bytes, size);
      const u64 updated = in.opcode->scalar(values.data()).value;
      std::memcpy(place.bytes, &updated, size);
      watcher.note(place, Touch::Read);
      watcher.note(place, Touch::Write);
    }
    for (u32 i = 0; in.result && i < size / 4; ++i) {
      wave.row(in.result.index + i)[lane] = static_cast<u32>(values[0] >> (32 * i));
    }
  });
}

void transfer(Wave& wave, const Instruction& in, const Places& places) {
  if (in.opcode->access == Access::Load) {
    load(wave, in, places, wave.row(in.result.index));
  } else if (in.opcode->access == Access::Store) {
    store(wave, in, places, wave.row(in.sources[kData].index));
  } else {
    update(wave, in, places);
  }
}

// Each lane's value fills a dword of LDS, from M0 on.
void load_to_lds(Wave& wave, const Instruction& in, Places& places) {
  std::array<u32, kLanes> values{};
  load(wave, in, places, values.data());
  const u32 first = field(wave.scalars[kM0], 17, 0) + in.immediate;
  for (u32 lane = 0; lane < kLanes; ++lane) places[lane] = in_lds(wave, first + 4 * lane, 4);
  store(wave, in, places, values.data());
}

}  // namespace

void load_scalars(Wave& wave, const Instruction& in) {
  const u64 address =
      wave.read(in.sources[kBase]) + wave.read(in.sources[kScalarOffset]) + in.immediate;
  Place place =
      GlobalMemory(*wave.dispatch, Access::Load).find(address & ~u64{3}, in.opcode->bytes);
  std::memcpy(&wave.scalars[in.result.index], place.bytes, place.size);
  Watcher watcher(wave);
  place.size = 4;
  for (u32 i = 0; i < in.result.dwords; ++i, place.offset += 4) watcher.note(place, Touch::Read);
}

void access_lds(Wave& wave, const Instruction& in) {
  const u32 size = in.opcode->bytes;
  const u32 step = in.has(kStride64) ? 64 * size : in.has(kTwoPlaces) ? size : 1;
  const u32* addresses = wave.row(in.sources[kAddress].index);
  const auto find = [&](Places& places, u32 offset) {
    for_each_lane(wave.exec(), [&](u32 lane) {
      places[lane] = in_lds(wave, addresses[lane] + offset * step, size);
    });
  };
  Places first;
  Places second;
  find(first, in.immediate);
  if (in.has(kTwoPlaces)) find(second, in.second_offset);
  transfer(wave, in, first);
  if (!in.has(kTwoPlaces)) return;
  if (in.opcode->access == Access::Load) {
    load(wave, in, second, wave.row(in.result.index + size / 4));
  } else if (in.second_offset != in.immediate) {  // With equal offsets only the first is written.
    store(wave, in, second, wave.row(in.sources[kSecondData].index));
  }
}

void access_memory(Wave& wave, const Instruction& in) {
  Places places;
  if (in.encoding == Encoding::Buffer) {
    find_in_buffer(wave, in, places);
  } else {
    find_flat(wave, in, places);
  }
  if (in.to_lds) {
    load_to_lds(wave, in, places);
  } else {
    transfer(wave, in, places);
  }
}

}  // namespace emulator

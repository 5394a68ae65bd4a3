// Sets up a launch as HIP and the command processor do: "Initial Kernel Execution State" in LLVM's
// "User Guide for AMDGPU Backend".
#include "launch.h"

#include "report.h"

namespace emulator {
namespace {

constexpr u32 kLdsGranule = 512;
constexpr u32 kDynamicStackBytes = 16384;

// The bits of a descriptor's properties.
enum Property : u8 {
  kScratchDescriptor,
  kPacketPointer,
  kQueuePointer,
  kArgumentPointer,
  kDispatchId,
  kFlatScratch,
  kScratchSize,
  kDynamicStack = 11,
};

u64 volume(const Extent& extent) { return u64{extent[0]} * extent[1] * extent[2]; }

Extent coordinates(u64 index, const Extent& extent) {
  return {static_cast<u32>(index % extent[0]), static_cast<u32>(index / extent[0] % extent[1]),
          static_cast<u32>(index / extent[0] / extent[1])};
}

std::string extent_text(const Extent& extent) {
  return decimal(extent[0]) + "x" + decimal(extent[1]) + "x" + decimal(extent[2]);
}

u32 dimensions_of(const Launch& launch) {
  const auto spans = [&](size_t axis) {
    return launch.workgroups[axis] > 1 || launch.threads[axis] > 1;
  };
  return spans(2) ? 3 : spans(1) ? 2 : 1;
}

void check_launch(const Launch& launch) {
  const Kernel& kernel = *launch.kernel;
  const auto refuse = [&](const std::string& what) {
    stop(Ending::Trap, "kernel " + kernel.name + ": HIP refuses to launch " + what);
  };
  for (size_t axis = 0; axis < 3; ++axis) {
    const u64 threads = u64{launch.workgroups[axis]} * launch.threads[axis];
    if (threads == 0 || threads >> 32 != 0 || launch.threads[axis] > kMostThreads) {
      refuse(extent_text(launch.workgroups) + " workgroups of " + extent_text(launch.threads) +
             " threads");
    }
  }
  if (const u32 most = std::min(kernel.most_threads, kMostThreads); volume(launch.threads) > most) {
    refuse("workgroups of " + extent_text(launch.threads) + " threads, as the limit is " +
           decimal(most));
  }
  if (const i64 lds = i64{kernel.descriptor.lds_bytes} + launch.dynamic_lds_bytes;
      lds > kMostLdsBytes) {
    refuse("it with " + decimal(lds) + " bytes of shared memory");
  }
}

u64 hidden_value(const Launch& launch, std::string_view kind) {
  const size_t axis = kind.back() - 'x';
  if (kind.starts_with("hidden_block_count_")) return launch.workgroups.at(axis);
  if (kind.starts_with("hidden_group_size_")) return launch.threads.at(axis);
  if (kind.starts_with("hidden_remainder_") || kind.starts_with("hidden_global_offset_")) return 0;
  if (kind == "hidden_grid_dims") return dimensions_of(launch);
  if (kind == "hidden_dynamic_lds_size") return launch.dynamic_lds_bytes;
  if (kind == "hidden_shared_base") return kSharedAperture;
  if (kind == "hidden_private_base") return kPrivateAperture;
  return kAbsentService;
}

// HSA's kernel dispatch packet.
struct Packet {
  u16 header, dimensions;
  std::array<u16, 4> threads;
  Extent grid;
  u32 scratch_bytes, lds_bytes;
  u64 descriptor, arguments, reserved, signal;
};
static_assert(sizeof(Packet) == 64);

}  // namespace

Launch prepare_launch(const Kernel& kernel, Extent workgroups, Extent threads,
                      u32 dynamic_lds_bytes, void* const* parameters) {
  Launch launch{&kernel, workgroups, threads, dynamic_lds_bytes, {}};
  check_launch(launch);
  for (const Argument& argument : kernel.arguments) {
    launch.arguments.resize(
        std::max<size_t>(launch.arguments.size(), size_t{argument.offset} + argument.size));
    u8* to = launch.arguments.data() + argument.offset;
    if (argument.kind.starts_with("hidden_")) {
      const u64 value = hidden_value(launch, argument.kind);
      std::memcpy(to, &value, std::min<size_t>(argument.size, sizeof value));
    } else if (parameters == nullptr) {
      stop(Ending::NotRun, "the emulator takes a kernel's arguments only one by one");
    } else {
      std::memcpy(to, *parameters++, argument.size);
    }
  }
  return launch;
}

// LLVM may load more of the arguments than there are, so they are padded.
Grid::Grid(const Launch& launch)
    : launch_(launch),
      descriptor_(launch.kernel->descriptor),
      arguments_(
          allocate(std::max<size_t>(launch.arguments.size(), descriptor_.argument_bytes) + 256)),
      packet_(allocate(sizeof(Packet))),
      lds_bytes_(descriptor_.lds_bytes + launch.dynamic_lds_bytes) {
  std::copy(launch.arguments.begin(), launch.arguments.end(), arguments_.bytes);
  dispatch.dynamic_stack = bit(descriptor_.properties, kDynamicStack);
  dispatch.scratch_bytes =
      round_up(descriptor_.scratch_bytes, 16) + (dispatch.dynamic_stack ? kDynamicStackBytes : 0);
  dispatch.vector_registers = (field(descriptor_.resources1, 5, 0) + 1) * 8;
  Packet packet{};
  packet.dimensions = dimensions_of(launch);
  for (size_t axis = 0; axis < 3; ++axis) {
    packet.threads[axis] = launch.threads[axis];
    packet.grid[axis] = launch.workgroups[axis] * launch.threads[axis];
  }
  packet.scratch_bytes = dispatch.scratch_bytes;
  packet.lds_bytes = lds_bytes_;
  packet.descriptor = launch.kernel->descriptor_address;
  packet.arguments = arguments_.start();
  write_as(packet_.bytes, packet);
  bind_buffers();
  set_user_registers();
}

Grid::~Grid() {
  release(arguments_.bytes, false);
  release(packet_.bytes, false);
}

void Grid::bind_buffers() {
  const std::vector<Argument>& arguments = launch_.kernel->arguments;
  for (u32 i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind != "global_buffer") continue;
    const u64 address = read_as<u64>(&launch_.arguments[arguments[i].offset]);
    const Buffer* buffer = buffer_at(address);
    if (buffer == nullptr) buffer = buffer_near(address);
    if (buffer == nullptr) continue;
    dispatch.bindings.push_back({buffer, i, true});
    for (Binding& binding : dispatch.bindings) {
      if (binding.buffer == buffer) binding.read_only &= arguments[i].read_only;
    }
  }
}

void Grid::set_user_registers() {
  const auto add = [&](Property property, u64 value, u32 dwords) {
    for (u32 i = 0; i < dwords && bit(descriptor_.properties, property); ++i) {
      user_registers_.push_back(static_cast<u32>(value >> (32 * i)));
    }
  };
  if (bit(descriptor_.properties, kScratchDescriptor) ||
      bit(descriptor_.properties, kFlatScratch)) {
    stop(Ending::NotRun, "asks for scratch memory in a way that the emulator lacks");
  }
  add(kPacketPointer, packet_.start(), 2);
  add(kQueuePointer, kAbsentService, 2);
  add(kArgumentPointer, arguments_.start(), 2);
  add(kDispatchId, 0, 2);
  add(kScratchSize, dispatch.scratch_bytes, 1);
  for (u32 i = 0; i < field(descriptor_.preload, 6, 0); ++i) {
    const u64 offset = u64{4} * (field(descriptor_.preload, 15, 7) + i);
    user_registers_.push_back(
        offset + 4 <= arguments_.size ? read_as<u32>(arguments_.bytes + offset) : kPoison);
  }
  user_registers_.resize(field(descriptor_.resources2, 5, 1), kPoison);
}

u64 Grid::workgroup_count() const {
  const Extent& counts = launch_.workgroups;
  return std::min(u64{counts[0]} * counts[1], u64{1} << 32) * counts[2];
}

u32 Grid::waves_in_workgroup() const { return round_up(volume(launch_.threads), kLanes) / kLanes; }

u64 Grid::starting_cost() const {
  return lds_bytes_ / 1024 + u64{waves_in_workgroup()} *
                                 (16 + dispatch.vector_registers / 2 + dispatch.scratch_bytes / 8);
}

void Grid::start(Lds& lds) const {
  lds.bytes.resize(round_up(lds_bytes_, kLdsGranule));
  lds.histories.resize(lds.bytes.size() / 4);
  poison(lds.bytes.data(), lds.bytes.size());
}

void Grid::start(Wave& wave, u64 workgroup, u32 number) {
  wave.dispatch = &dispatch;
  wave.state = Wave::Running;
  wave.scc = wave.indexing = false;
  wave.mode.set(field(descriptor_.resources1, 19, 12) | field(descriptor_.resources1, 21, 21) << 8 |
                field(descriptor_.resources1, 23, 23) << 9 |
                field(descriptor_.resources1, 26, 26) << 23);
  // Firmware that preloads arguments skips the 256 bytes of code that are there for older firmware.
  wave.pc = launch_.kernel->descriptor_address + descriptor_.entry_offset +
            (field(descriptor_.preload, 6, 0) != 0 ? 256 : 0);
  wave.scratch.resize(size_t{dispatch.scratch_bytes} * kLanes);
  poison(wave.scratch.data(), wave.scratch.size());

  wave.scalars.fill(kPoison);
  u32* next = std::copy(user_registers_.begin(), user_registers_.end(), wave.scalars.data());
  const Extent place = coordinates(workgroup, launch_.workgroups);
  for (u32 axis = 0; axis < 3; ++axis) {
    if (bit(descriptor_.resources2, 7 + axis)) *next++ = place[axis];
  }
  if (bit(descriptor_.resources2, 10))
    stop(Ending::NotRun, "asks for workgroup information that the emulator lacks");

  const u32 plain = (field(descriptor_.resources3, 5, 0) + 1) * 4;
  const u32 accumulators = std::min<u32>(
      dispatch.vector_registers - std::min(plain, dispatch.vector_registers), kAccumulators);
  std::fill_n(wave.row(0), plain * kLanes, kPoison);
  std::fill_n(wave.row(kAccumulators), accumulators * kLanes, kPoison);
  const u32 lanes = std::min<u32>(volume(launch_.threads) - u64{number} * kLanes, kLanes);
  wave.set_pair(kExec, ~u64{0} >> (kLanes - lanes));
  const u32 axes = (u32{1} << 10 * std::min(field(descriptor_.resources2, 12, 11) + 1, u32{3})) - 1;
  Extent thread = coordinates(u64{number} * kLanes, launch_.threads);
  for (u32 lane = 0; lane < lanes; ++lane) {
    wave.row(0)[lane] = (thread[0] | thread[1] << 10 | thread[2] << 20) & axes;
    for (u32 axis = 0; axis < 3 && ++thread[axis] == launch_.threads[axis]; ++axis)
      thread[axis] = 0;
  }
}

}  // namespace emulator

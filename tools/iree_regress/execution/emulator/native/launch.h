// Runs a kernel over a grid.
#pragma once

#include "code_object.h"
#include "wave.h"

namespace emulator {

constexpr u32 kMostThreads = 1024;
constexpr u32 kMostLdsBytes = 65536;

using Extent = std::array<u32, 3>;

struct Launch {
  const Kernel* kernel;
  Extent workgroups;
  Extent threads;  // of one workgroup
  u32 dynamic_lds_bytes;
  std::vector<u8> arguments;
};

// Copies the values that `parameters` points to, one for each argument that is not hidden.
Launch prepare_launch(const Kernel& kernel, Extent workgroups, Extent threads,
                      u32 dynamic_lds_bytes, void* const* parameters);

// The waves of a launch, before they start.
class Grid {
 public:
  explicit Grid(const Launch& launch);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid();

  [[nodiscard]] u64 workgroup_count() const;
  [[nodiscard]] u32 waves_in_workgroup() const;
  // What it costs to start one workgroup, towards the budget.
  [[nodiscard]] u64 starting_cost() const;
  void start(Lds& lds) const;
  void start(Wave& wave, u64 workgroup, u32 number);

  Dispatch dispatch;

 private:
  void bind_buffers();
  void set_user_registers();

  const Launch& launch_;
  const Descriptor& descriptor_;
  Buffer& arguments_;
  Buffer& packet_;
  u32 lds_bytes_;
  std::vector<u32> user_registers_;
};

void run(const Launch& launch);

}  // namespace emulator

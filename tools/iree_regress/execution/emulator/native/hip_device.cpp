// HIP's devices, contexts, streams and events.
#include <condition_variable>
#include <cstdio>
#include <thread>

#include "hip.h"
#include "launch.h"

namespace emulator {
namespace {

constexpr int kComputeUnits = 304;

// hipDeviceProp_t as of ROCm 5, up to the last member that is filled in.
struct Properties {
  std::array<char, 256> name;
  size_t memory, lds_bytes;
  int registers, lanes, threads;
  std::array<int, 3> threads_on_axis, workgroups_on_axis;
  int clock, memory_clock, bus_width;
  size_t constant_memory;
  int major, minor, compute_units;
  std::array<int, 14> unfilled;
  std::array<char, 256> architecture;
};
static_assert(offsetof(Properties, architecture) == 396);

// Where ROCm 6 has the name of the architecture.
constexpr size_t kArchitectureInR0600 = 1160;

int write_text(char* to, size_t size, const std::string& text) {
  std::snprintf(to, size, "%s", text.c_str());
  return kSuccess;
}

std::string device_name() { return "iree-regress emulator of " + chip(); }
std::string architecture() { return chip() + ":sramecc+:xnack-"; }

int give(int* to, int value) {
  *to = value;
  return kSuccess;
}

char primary_context;
thread_local void* current_context = nullptr;

// Host functions run in order, and never on the caller's thread, which may hold their locks.
class HostFunctions {
 public:
  static HostFunctions& instance() {
    static HostFunctions& functions = *new HostFunctions;
    return functions;
  }

  void add(void (*function)(void*), void* data) {
    const std::lock_guard lock(mutex_);
    std::thread([this, function, data, ticket = added_++] {
      wait_for(ticket);
      function(data);
      const std::lock_guard done(mutex_);
      ++finished_;
      changed_.notify_all();
    }).detach();
  }

  void drain() {
    std::unique_lock lock(mutex_);
    const u64 count = added_;
    lock.unlock();
    wait_for(count);
  }

 private:
  void wait_for(u64 count) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return finished_ >= count; });
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  u64 added_ = 0;
  u64 finished_ = 0;
};

}  // namespace

EMULATOR_API int hipInit(unsigned /*flags*/) {
  return guarded([] {
    report_idle();
    return kSuccess;
  });
}

EMULATOR_API const char* hipGetErrorName(int error) {
  switch (error) {
    case kSuccess: return "hipSuccess";
    case kInvalidValue: return "hipErrorInvalidValue";
    case kOutOfMemory: return "hipErrorOutOfMemory";
    case kInvalidDevice: return "hipErrorInvalidDevice";
    case kNotFound: return "hipErrorNotFound";
    case kNotRegistered: return "hipErrorHostMemoryNotRegistered";
    default: return "hipErrorUnknown";
  }
}
EMULATOR_API const char* hipGetErrorString(int error) { return hipGetErrorName(error); }
EMULATOR_NO_WORK(hipGetLastError)

EMULATOR_API int hipGetDeviceCount(int* count) { return give(count, 1); }
EMULATOR_API int hipDeviceGet(int* device, int ordinal) {
  return ordinal == 0 ? give(device, 0) : kInvalidDevice;
}
EMULATOR_API int hipDeviceGetName(char* name, int size, int /*device*/) {
  return write_text(name, size, device_name());
}
EMULATOR_API int hipDeviceGetUuid(char* uuid, int /*device*/) {
  return write_text(uuid, 16, "emulated-device");
}
EMULATOR_API int hipDeviceCanAccessPeer(int* can, int /*device*/, int /*peer*/) {
  return give(can, 1);
}
EMULATOR_NO_WORK(hipDeviceEnablePeerAccess)
EMULATOR_NO_WORK(hipSetDevice)

EMULATOR_API int hipGetDeviceProperties(void* to, int /*device*/) {
  Properties properties{};
  write_text(properties.name.data(), properties.name.size(), device_name());
  write_text(properties.architecture.data(), properties.architecture.size(), architecture());
  properties.memory = kDeviceMemory;
  properties.lds_bytes = kMostLdsBytes;
  properties.lanes = kLanes;
  properties.threads = kMostThreads;
  properties.threads_on_axis.fill(kMostThreads);
  properties.major = 9;
  properties.minor = 4;
  properties.compute_units = kComputeUnits;
  write_as(to, properties);
  return kSuccess;
}

EMULATOR_API int hipGetDevicePropertiesR0600(char* to, int /*device*/) {
  std::memset(to, 0, kArchitectureInR0600);
  write_text(to, 256, device_name());
  return write_text(to + kArchitectureInR0600, 256, architecture());
}

EMULATOR_API int hipDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  switch (attribute) {
    case 9:   // ConcurrentManagedAccess
    case 24:  // ManagedMemory
    case 88:  // MemoryPoolsSupported
      return give(value, 1);
    case 26:  // MaxBlockDimX
    case 27:  // MaxBlockDimY
    case 28:  // MaxBlockDimZ
    case 56:  // MaxThreadsPerBlock
      return give(value, kMostThreads);
    case 63:  // MultiprocessorCount
      return give(value, kComputeUnits);
    case 74:  // MaxSharedMemoryPerBlock
    case 75:  // SharedMemPerBlockOptin
      return give(value, kMostLdsBytes);
    case 87:  // WarpSize
      return give(value, kLanes);
    default:
      return guarded([=]() -> int {
        stop(Ending::NotRun, "the emulator lacks HIP's device attribute " + decimal(attribute));
      });
  }
}

EMULATOR_API int hipDevicePrimaryCtxRetain(void** context, int /*device*/) {
  *context = &primary_context;
  return kSuccess;
}
EMULATOR_NO_WORK(hipDevicePrimaryCtxRelease)
EMULATOR_API int hipCtxSetCurrent(void* context) {
  current_context = context;
  return kSuccess;
}
EMULATOR_API int hipCtxPushCurrent(void* context) { return hipCtxSetCurrent(context); }
EMULATOR_API int hipCtxGetCurrent(void** context) {
  *context = current_context;
  return kSuccess;
}
EMULATOR_API int hipCtxPopCurrent(void** context) {
  return context != nullptr ? hipCtxGetCurrent(context) : kSuccess;
}

EMULATOR_API int hipStreamCreateWithFlags(void** stream, unsigned /*flags*/) {
  return give_handle(stream);
}
EMULATOR_API int hipStreamDestroy(void* stream) { return take_handle(stream); }
EMULATOR_NO_WORK(hipStreamWaitEvent)
EMULATOR_API int hipStreamSynchronize(void* /*stream*/) {
  HostFunctions::instance().drain();
  return kSuccess;
}
EMULATOR_API int hipLaunchHostFunc(void* /*stream*/, void (*function)(void*), void* data) {
  return guarded([=] {
    HostFunctions::instance().add(function, data);
    return kSuccess;
  });
}

EMULATOR_API int hipEventCreate(void** event) { return give_handle(event); }
EMULATOR_API int hipEventCreateWithFlags(void** event, unsigned /*flags*/) {
  return give_handle(event);
}
EMULATOR_API int hipEventDestroy(void* event) { return take_handle(event); }
EMULATOR_NO_WORK(hipEventRecord)
EMULATOR_NO_WORK(hipEventQuery)
EMULATOR_NO_WORK(hipEventSynchronize)
EMULATOR_API int hipEventElapsedTime(float* milliseconds, void* /*start*/, void* /*end*/) {
  *milliseconds = 0;
  return kSuccess;
}

}  // namespace emulator

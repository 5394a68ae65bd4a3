// HIP's allocations, copies and fills.
#include "device_memory.h"
#include "hip.h"

namespace emulator {
namespace {

void check_range(const char* action, const void* bytes, size_t size) {
  const auto address = reinterpret_cast<u64>(bytes);
  const Buffer* buffer = buffer_at(address);
  if (size == 0 || (buffer != nullptr && buffer->holds(address, size))) return;
  if (buffer == nullptr) buffer = buffer_near(address);
  if (buffer == nullptr ? bytes != nullptr : buffer->borrowed) return;  // the host's own memory
  stop(Ending::MemoryError, action + describe_stray(buffer, "a buffer", address, size));
}

int allocate_for_runtime(void** bytes, size_t size) {
  return guarded([=] {
    *bytes = size == 0 || size > kDeviceMemory ? nullptr : allocate(size).bytes;
    return size > kDeviceMemory ? kOutOfMemory : kSuccess;
  });
}

int free_for_runtime(void* bytes) {
  return guarded(
      [=] { return bytes == nullptr || release(bytes, false) ? kSuccess : kInvalidValue; });
}

int copy_for_runtime(void* to, const void* from, size_t size) {
  return guarded([=] {
    copy_bytes(to, from, size);
    return kSuccess;
  });
}

int fill_for_runtime(void* to, u32 value, size_t element_size, size_t count) {
  return guarded([=] {
    fill_elements(to, value, element_size, count);
    return kSuccess;
  });
}

}  // namespace

void copy_bytes(void* to, const void* from, size_t size) {
  check_range("a copy by the runtime reads ", from, size);
  check_range("a copy by the runtime writes ", to, size);
  if (size > 0) std::memmove(to, from, size);
}

void fill_elements(void* to, u32 value, size_t element_size, size_t count) {
  const size_t size = element_size * count;
  check_range("a fill by the runtime writes ", to, size);
  if (size == 0) return;
  std::memcpy(to, &value, element_size);
  for (size_t done = element_size; done < size; done *= 2) {
    std::memcpy(static_cast<u8*>(to) + done, to, std::min(done, size - done));
  }
}

// Trailing flags, pools and streams make no difference here, and are left out of the signatures.
EMULATOR_API int hipMalloc(void** bytes, size_t size) { return allocate_for_runtime(bytes, size); }
EMULATOR_API int hipMallocAsync(void** bytes, size_t size) {
  return allocate_for_runtime(bytes, size);
}
EMULATOR_API int hipMallocFromPoolAsync(void** bytes, size_t size) {
  return allocate_for_runtime(bytes, size);
}
EMULATOR_API int hipMallocManaged(void** bytes, size_t size) {
  return allocate_for_runtime(bytes, size);
}
EMULATOR_API int hipHostMalloc(void** bytes, size_t size) {
  return allocate_for_runtime(bytes, size);
}
EMULATOR_API int hipFree(void* bytes) { return free_for_runtime(bytes); }
EMULATOR_API int hipFreeAsync(void* bytes) { return free_for_runtime(bytes); }
EMULATOR_API int hipHostFree(void* bytes) { return free_for_runtime(bytes); }
EMULATOR_NO_WORK(hipMemPrefetchAsync)

EMULATOR_API int hipHostRegister(void* bytes, size_t size) {
  return guarded([=] {
    if (bytes == nullptr || size == 0) return kInvalidValue;
    borrow(bytes, size);
    return kSuccess;
  });
}
EMULATOR_API int hipHostUnregister(void* bytes) {
  return guarded([=] { return release(bytes, true) ? kSuccess : kNotRegistered; });
}
EMULATOR_API int hipHostGetDevicePointer(void** on_device, void* on_host) {
  *on_device = on_host;
  return kSuccess;
}

EMULATOR_API int hipMemPoolCreate(void** pool) { return give_handle(pool); }
EMULATOR_API int hipMemPoolDestroy(void* pool) { return take_handle(pool); }
EMULATOR_API int hipMemPoolGetAttribute(void* /*pool*/, int attribute, void* value) {
  constexpr int kFirstWideAttribute = 4;
  std::memset(value, 0, attribute < kFirstWideAttribute ? sizeof(int) : sizeof(u64));
  return kSuccess;
}
EMULATOR_NO_WORK(hipMemPoolSetAttribute)
EMULATOR_NO_WORK(hipMemPoolTrimTo)

EMULATOR_API int hipMemcpy(void* to, const void* from, size_t size) {
  return copy_for_runtime(to, from, size);
}
EMULATOR_API int hipMemcpyAsync(void* to, const void* from, size_t size) {
  return copy_for_runtime(to, from, size);
}
EMULATOR_API int hipMemcpyHtoDAsync(void* to, const void* from, size_t size) {
  return copy_for_runtime(to, from, size);
}
EMULATOR_API int hipMemset(void* to, int value, size_t count) {
  return fill_for_runtime(to, value, 1, count);
}
EMULATOR_API int hipMemsetAsync(void* to, int value, size_t count) {
  return fill_for_runtime(to, value, 1, count);
}
EMULATOR_API int hipMemsetD8Async(void* to, u8 value, size_t count) {
  return fill_for_runtime(to, value, 1, count);
}
EMULATOR_API int hipMemsetD16Async(void* to, u16 value, size_t count) {
  return fill_for_runtime(to, value, 2, count);
}
EMULATOR_API int hipMemsetD32Async(void* to, u32 value, size_t count) {
  return fill_for_runtime(to, value, 4, count);
}

}  // namespace emulator

#include "device_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <vector>

#include "report.h"

namespace emulator {
namespace {

constexpr u64 kGap = u64{256} << 20;
constexpr u64 kPage = u64{64} << 10;  // a multiple of every host's page size
constexpr u64 kChunk = u64{1} << 20;
constexpr u64 kLiveLimit = u64{3} << 30;
constexpr size_t kFreedRemembered = 256;

struct Heap {
  std::multimap<u64, Buffer> buffers;  // by address; the host may lend one range twice
  std::vector<u64> freed;              // oldest first
  u64 live = 0;
  size_t borrowed = 0;
};

// Never destroyed, as the runtime's threads may outlive the library's destructors.
Heap& heap() {
  static Heap& heap = *new Heap;
  return heap;
}

u8* map_pages(void* at, u64 size, int protection) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at != nullptr ? MAP_FIXED : 0);
  void* pages = mmap(at, size, protection, flags, -1, 0);
  if (pages == MAP_FAILED) stop(Ending::NotRun, "this machine has no memory left for the emulator");
  return static_cast<u8*>(pages);
}

// A file of poison, or -1.
int poisoned_file() {
  static const int file = [] {
    const int made = memfd_create("poison", MFD_CLOEXEC);
    const std::vector<u32> words(kChunk / 4, kPoison);
    return write(made, words.data(), kChunk) == kChunk ? made : -1;
  }();
  return file;
}

// Whole chunks are private copies of one file, which cost nothing until they are written. The
// runtime allocates 128 MiB for every device, and seldom touches them.
void poison_pages(u8* bytes, u64 size) {
  for (; size >= kChunk; bytes += kChunk, size -= kChunk) {
    const int flags = MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE;
    if (mmap(bytes, kChunk, PROT_READ | PROT_WRITE, flags, poisoned_file(), 0) == MAP_FAILED) break;
  }
  poison(bytes, size);
}

// With room for the aligned reads that may run over the end.
u64 padded(u64 size) { return size + 64; }
u64 mapped(u64 size) { return round_up(padded(size), kPage); }
u64 shadow_size(u64 size) { return (padded(size) / 4 + 1) * sizeof(History); }

Buffer& add_buffer(u8* bytes, u64 size, bool borrowed) {
  u8* shadow = map_pages(nullptr, shadow_size(size), PROT_READ | PROT_WRITE);
  const Buffer buffer{bytes, size, reinterpret_cast<History*>(shadow), borrowed};
  return heap().buffers.emplace(buffer.start(), buffer)->second;
}

// A freed buffer keeps its addresses for a while, so that a late access is recognised.
void retire(Buffer& buffer) {
  madvise(buffer.bytes, mapped(buffer.size), MADV_DONTNEED);
  mprotect(buffer.bytes, mapped(buffer.size), PROT_NONE);
  buffer.freed = true;
  heap().live -= buffer.size;
  heap().freed.push_back(buffer.start());
  if (heap().freed.size() > kFreedRemembered) {
    const auto oldest = heap().buffers.find(heap().freed.front());
    munmap(oldest->second.bytes - kGap, mapped(oldest->second.size) + 2 * kGap);
    heap().buffers.erase(oldest);
    heap().freed.erase(heap().freed.begin());
  }
}

}  // namespace

void poison(void* bytes, u64 size) { std::fill_n(static_cast<u32*>(bytes), size / 4, kPoison); }

Buffer& allocate(u64 size) {
  if (size > kLiveLimit - heap().live) {
    stop(Ending::NotRun, "the program needs more than the emulator's " + decimal(kLiveLimit >> 30) +
                             " GiB of device memory");
  }
  u8* reserved = map_pages(nullptr, mapped(size) + 2 * kGap, PROT_NONE);
  u8* bytes = map_pages(reserved + kGap, mapped(size), PROT_READ | PROT_WRITE);
  poison_pages(bytes, padded(size));
  heap().live += size;
  return add_buffer(bytes, size, false);
}

void borrow(void* bytes, u64 size) {
  add_buffer(static_cast<u8*>(bytes), size, true);
  ++heap().borrowed;
}

bool release(void* bytes, bool borrowed) {
  auto [entry, end] = heap().buffers.equal_range(reinterpret_cast<u64>(bytes));
  while (entry != end && (entry->second.borrowed != borrowed || entry->second.freed)) ++entry;
  if (entry == end) return false;
  munmap(entry->second.histories, shadow_size(entry->second.size));
  if (borrowed) {
    heap().buffers.erase(entry);
    --heap().borrowed;
  } else {
    retire(entry->second);
  }
  return true;
}

Buffer* buffer_at(u64 address) {
  Buffer* found = nullptr;
  // Only borrowed ranges overlap. Of those that have the byte, take the one that reaches furthest.
  size_t candidates = heap().borrowed + 1;
  for (auto entry = heap().buffers.upper_bound(address);
       entry != heap().buffers.begin() && candidates > 0; --candidates) {
    Buffer& buffer = (--entry)->second;
    if (buffer.freed || !buffer.holds(address, 1)) continue;
    if (found == nullptr || buffer.start() + buffer.size > found->start() + found->size) {
      found = &buffer;
    }
  }
  return found;
}

const Buffer* buffer_near(u64 address) {
  for (const auto& [start, buffer] : heap().buffers) {
    const u64 reach = buffer.borrowed ? 64 : kGap;
    if (address - (start - reach) < buffer.size + 2 * reach) return &buffer;
  }
  return nullptr;
}

std::string describe_stray(const Buffer* buffer, const std::string& name, u64 address, u64 size) {
  if (buffer == nullptr) return "far outside every buffer";
  const std::string which = name + " (" + decimal(static_cast<i64>(buffer->size)) + " bytes)";
  const i64 offset = static_cast<i64>(address - buffer->start());
  if (buffer->freed) return "at offset " + decimal(offset) + " of " + which + ", which was freed";
  if (offset < 0) return decimal(-offset) + " bytes before the start of " + which;
  return "up to " + decimal(offset + static_cast<i64>(size - buffer->size)) +
         " bytes past the end of " + which;
}

}  // namespace emulator

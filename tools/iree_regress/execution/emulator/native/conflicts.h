// Finds out whether the order of the waves can change any value.
//
// It can only if two waves touch one byte, one of them writing, with no barrier between them. This
// relies on the waves taking turns: each runs to its next barrier, one workgroup after another.
#pragma once

#include "numbers.h"

namespace emulator {

// Turns are numbered through the whole run. Each member is the first turn of its span.
struct Turns {
  u32 launch = 0;
  u32 workgroup = 0;
  u32 barrier = 0;
  u32 now = 0;
};

// Who has touched one dword. Each mask has the bytes read in its low half, and those written in
// its high half.
struct History {
  u32 turn;    // of the last access
  u8 wave;     // by that turn's wave
  u8 peers;    // by the waves before it, since the last barrier
  u8 group;    // by its workgroup
  u8 foreign;  // by earlier workgroups of the launch
};

enum class Touch : u8 {
  Read,
  Write,
  Rewrite,  // of the value that is there: which of two equal writes comes last does not matter
};

inline bool conflicts_in_dword(History& history, const Turns& turns, u32 bytes, Touch touch) {
  History now = history;
  if (now.turn < turns.launch) {
    now = {};
  } else if (now.turn < turns.workgroup) {
    now = {0, 0, 0, 0, static_cast<u8>(now.foreign | now.group)};
  } else if (now.turn != turns.now) {
    now.peers = now.turn < turns.barrier ? 0 : now.peers | now.wave;
    now.wave = 0;
  }
  const u32 own = touch == Touch::Read ? bytes : bytes << 4;
  const u32 clashing = touch == Touch::Read    ? bytes << 4
                       : touch == Touch::Write ? bytes | own
                                               : bytes;
  now.turn = turns.now;
  now.wave |= own;
  now.group |= own;
  history = now;
  return ((now.peers | now.foreign) & clashing) != 0;
}

// Notes an access to `size` bytes at `offset` of the memory that `histories` shadows.
inline bool conflicts(History* histories, const Turns& turns, u64 offset, u32 size, Touch touch) {
  bool found = false;
  History* history = histories + offset / 4;
  for (u64 bytes = ((u64{1} << size) - 1) << offset % 4; bytes != 0; bytes >>= 4) {
    found |= conflicts_in_dword(*history++, turns, bytes & 15, touch);
  }
  return found;
}

}  // namespace emulator

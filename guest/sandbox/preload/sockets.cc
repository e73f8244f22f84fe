// The C library's sendmsg, which the filter must trap: it cannot see whether a message names a
// destination. Most name none, and another call sends those at the kernel's speed.

#include <cstddef>
#include <cstdint>

#include "guest/sandbox/preload/system_call.h"

namespace gpukit::sandbox {
namespace {

struct Piece {
  const char* bytes;
  size_t size;
};

struct Message {
  const void* name;
  uint32_t name_size;
  const Piece* pieces;
  uint32_t piece_count;  // In musl, padding of any value follows these two.
  const void* control;
  uint32_t control_size;
};

long Send(int fd, const Message& message, int flags) {
  if ((message.name == nullptr || message.name_size == 0) && message.control_size == 0) {
    if (message.piece_count == 1) {
      return SystemCall(SYS_sendto, fd, message.pieces->bytes, message.pieces->size, flags);
    }
    char joined[4096];
    size_t size = 0;
    for (size_t i = 0; i < message.piece_count && size <= sizeof(joined); ++i) {
      const Piece& piece = message.pieces[i];
      if (piece.size > sizeof(joined) - size) {
        size = SIZE_MAX;
      } else {
        __builtin_memcpy(joined + size, piece.bytes, piece.size);
        size += piece.size;
      }
    }
    if (size != SIZE_MAX) return SystemCall(SYS_sendto, fd, joined, size, flags);
    if (flags == 0) return SystemCall(SYS_writev, fd, message.pieces, message.piece_count);
  }
  const uint64_t whole[7] = {reinterpret_cast<uint64_t>(message.name),    message.name_size,
                             reinterpret_cast<uint64_t>(message.pieces),  message.piece_count,
                             reinterpret_cast<uint64_t>(message.control), message.control_size};
  return SystemCall(SYS_sendmsg, fd, whole, flags);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] long sendmsg(int fd, const void* message, int flags) {
  return SetErrno(Send(fd, *static_cast<const Message*>(message), flags));
}

}  // namespace gpukit::sandbox

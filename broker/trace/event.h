// One line of a trace. docs/reference/files.md has the format.

#ifndef GPUKIT_BROKER_TRACE_EVENT_H_
#define GPUKIT_BROKER_TRACE_EVENT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "hal/rm/node.h"

namespace gpukit::trace {

inline constexpr int kFormat = 1;
inline constexpr size_t kMaxLineBytes = size_t{8} << 20;
inline constexpr size_t kMaxBuffers = 256;

using Bytes = std::vector<uint8_t>;

struct Buffer {
  uint32_t parent = 0;  // The index of the earlier buffer that points to this one.
  uint32_t offset = 0;  // Where it does. All 8 bytes of the pointer are within the parent.
  Bytes before;
  Bytes after;  // As long as `before`.
};

struct Event {
  enum class Op : uint8_t { kHeader, kOpen, kClose, kIoctl };

  Op op = Op::kIoctl;
  uint64_t line = 0;
  std::string driver_version;  // Of a header.

  int fd = -1;  // Descriptor fields in the buffers hold these numbers too.
  rm::Node node;
  bool node_is_guessed = false;  // No line opened `fd`.
  int result = 0;

  uint32_t request = 0;         // As given to ioctl.
  std::vector<Buffer> buffers;  // The argument first, if there is one.
  bool has_reply = true;        // If not, there is only the argument, and `after` repeats `before`.
};

inline std::string PathOf(rm::Node node) {
  if (node.kind == rm::Node::Kind::kControl) return "/dev/nvidiactl";
  if (node.kind == rm::Node::Kind::kUvm) return "/dev/nvidia-uvm";
  return "/dev/nvidia" + std::to_string(node.minor);
}

inline std::optional<rm::Node> NodeAt(std::string_view path) {
  for (const rm::Node node : {rm::Node{rm::Node::Kind::kControl}, rm::Node{rm::Node::Kind::kUvm}}) {
    if (path == PathOf(node)) return node;
  }
  rm::Node gpu = {rm::Node::Kind::kGpu};
  if (absl::ConsumePrefix(&path, "/dev/nvidia") && absl::SimpleAtoi(path, &gpu.minor)) return gpu;
  return std::nullopt;
}

}  // namespace gpukit::trace

#endif  // GPUKIT_BROKER_TRACE_EVENT_H_

#include "broker/trace/replies.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "broker/trace/decode.h"
#include "broker/trace/reader.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::trace {
namespace {

// NVOS54_PARAMETERS is the same in every driver, so a trace of any version serves.
constexpr size_t kControlSize = 32;
constexpr size_t kCmdOffset = 8;
constexpr size_t kParamsOffset = 16;
constexpr size_t kParamsSizeOffset = 24;
constexpr size_t kStatusOffset = 28;

bool IsAnsweredControl(const Event& event) {
  return event.op == Event::Op::kIoctl && event.has_reply && event.result == 0 &&
         event.node.kind != rm::Node::Kind::kUvm &&
         rm::EscapeNumber(event.request) == rm::NV_ESC_RM_CONTROL && !event.buffers.empty() &&
         event.buffers[0].before.size() == kControlSize;
}

}  // namespace

absl::StatusOr<rm::Recording> RecordedReplies(const std::string& path) {
  absl::StatusOr<Trace> trace = LoadTrace(path);
  if (!trace.ok()) return trace.status();
  std::vector<rm::RecordedReply> replies;
  for (Event& event : trace->events) {
    if (!IsAnsweredControl(event)) continue;
    const Buffer& argument = event.buffers[0];
    rm::RecordedReply reply = {
        .control = static_cast<uint32_t>(Load(argument.before, kCmdOffset, 4)),
        .status = static_cast<uint32_t>(Load(argument.after, kStatusOffset, 4))};
    if (event.buffers.size() > 1 && event.buffers[1].offset == kParamsOffset) {
      reply.request = std::move(event.buffers[1].before);
      reply.bytes = std::move(event.buffers[1].after);
    }
    if (reply.bytes.size() == Load(argument.before, kParamsSizeOffset, 4)) {
      replies.push_back(std::move(reply));
    }
  }
  if (replies.empty()) return absl::FailedPreconditionError(path + " holds no reply to a control");
  return rm::Recording{std::move(trace->driver_version), std::move(replies)};
}

}  // namespace gpukit::trace

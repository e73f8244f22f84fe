#include "broker/trace/decode.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::trace {
namespace {

using rm::Role;

// What binds a call that the table describes to its own process.
std::string Tie(const rm::Walk& walk) {
  const rm::Params argument = walk.Argument();
  if (argument.Get("params.hClass") == rm::NV01_MEMORY_SYSTEM_OS_DESCRIPTOR) {
    return "it pins the program's own pages";
  }
  // The table calls these data, but UVM may take them for the calling process's own pages.
  for (const char* name : {"base", "requestedBase", "semaphoreAddress"}) {
    if (argument.Get64(name) != 0) return "it names a range of the program's addresses";
  }
  for (const rm::Walk::Slot& slot : walk.slots) {
    if (slot.field->by_rule && slot.field->direction == rm::Direction::kIn &&
        walk.ValueOf(slot) != 0) {
      return absl::StrCat(slot.field->name, " is an address in the program");
    }
  }
  return "";
}

}  // namespace

rm::Walk WalkOver(const rm::Abi& abi, const Event& event) {
  rm::Walk walk;
  for (const Buffer& buffer : event.buffers) {
    walk.buffers.push_back({buffer.parent, buffer.offset, buffer.before});
  }
  walk.Run(abi, event.node.kind == rm::Node::Kind::kUvm, event.request);
  return walk;
}

std::vector<uint64_t> Complete(const rm::Abi& abi, uint64_t address, const Reader& read,
                               Event& event) {
  std::vector<uint64_t> addresses;
  for (size_t had = SIZE_MAX; had != event.buffers.size();) {
    had = event.buffers.size();
    for (const rm::Walk::Gap& gap : WalkOver(abi, event).gaps) {
      const uint64_t from = gap.field == nullptr
                                ? address
                                : Load(event.buffers[gap.parent].before, gap.pointer_offset, 8);
      Bytes bytes(gap.size);
      if (event.buffers.size() + 1 >= kMaxBuffers || !read(from, bytes)) continue;
      event.buffers.push_back({gap.parent, gap.pointer_offset, bytes, bytes});
      addresses.push_back(from);
    }
  }
  return addresses;
}

Decoded Decode(const rm::Abi& abi, const Event& event) {
  const rm::Walk walk = WalkOver(abi, event);
  const bool uvm = event.node.kind == rm::Node::Kind::kUvm;
  Decoded out = {.number = uvm ? event.request : rm::EscapeNumber(event.request),
                 .call = walk.call,
                 .status = walk.status,
                 .gaps = walk.gaps,
                 .makes_client = walk.MakesClient()};
  if (!uvm && walk.kind != rm::CallKind::kEscape) out.selected = walk.number;
  for (const rm::Walk::Buffer& buffer : walk.buffers) out.layouts.push_back(buffer.layout);
  std::optional<uint32_t> client;
  for (const rm::Walk::Slot& slot : walk.slots) {
    if (slot.field->role == Role::kClient && slot.buffer == 0 && !client) {
      client = static_cast<uint32_t>(walk.ValueOf(slot));
    }
    out.slots.push_back({slot.field, slot.buffer, slot.offset,
                         slot.client != 0 ? slot.client : client.value_or(0)});
  }
  const rm::Verdict verdict = walk.Check();
  out.obstacle = verdict ? verdict->why : Tie(walk);
  return out;
}

std::string VersionClaimed(const Event& event) {
  if (rm::EscapeNumber(event.request) != rm::NV_ESC_CHECK_VERSION_STR) return "";
  const rm::Abi& any =
      **rm::Abi::ForVersion(rm::Abi::Versions().back());  // The call never changes.
  return WalkOver(any, event).Argument().GetText("versionString");
}

std::optional<uint32_t> StatusOf(const Decoded& decoded, const Event& event) {
  if (decoded.status == nullptr || !event.has_reply || event.result < 0) return std::nullopt;
  return static_cast<uint32_t>(Load(event.buffers[0].after, decoded.status->offset, 4));
}

bool Succeeded(const Decoded& decoded, const Event& event) {
  return event.result >= 0 && StatusOf(decoded, event).value_or(rm::NV_OK) == rm::NV_OK;
}

}  // namespace gpukit::trace

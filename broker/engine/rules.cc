#include "broker/engine/rules.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "hal/rm/constants/constants.h"
#include "platform/mutex.h"

namespace gpukit::broker {

Denial Unserved(std::string_view what) {
  return {std::string(what) + " not supported", rm::NV_ERR_NOT_SUPPORTED, EOPNOTSUPP};
}

Denial TooManyObjects() {
  return {.why = "too many objects", .status = rm::NV_ERR_INSUFFICIENT_RESOURCES, .by_quota = true};
}

Denial OverQuota(Resource::Kind kind, uint64_t bytes) {
  const char* const which = kind == Resource::Kind::kVideoMemory    ? "video"
                            : kind == Resource::Kind::kFabricMemory ? "fabric"
                                                                    : "pinned";
  return {.why = std::to_string(bytes) + " more bytes of " + which +
                 " memory exceed the quota, or what others' guarantees leave",
          .status = rm::NV_ERR_NO_MEMORY,
          .by_quota = true};
}

Denial OutOfReach() {
  return {
      "this guest has the control calls only: mapped memory and events need a sandbox, or a VM "
      "with a page window, which stock Firecracker cannot have",
      rm::NV_ERR_NOT_SUPPORTED, EOPNOTSUPP};
}

Verdict PrepareAlloc(Exchange& exchange) {
  if (exchange.Sent(kArgument).Get("paramsSize") != 0) {
    exchange.Substitute(kArgument, "paramsSize", exchange.Bytes(kParams).size());
  }
  return {};
}

Verdict PrepareControl(Exchange& exchange) {
  if (exchange.ObjectIn("hObject") == nullptr) {
    return Denial{"hObject is not an object", rm::NV_ERR_OBJECT_NOT_FOUND};
  }
  exchange.Substitute(kArgument, "flags", 0);  // The others are for callers in the kernel.
  if (exchange.Bytes(kParams).empty()) exchange.Substitute(kArgument, "paramsSize", 0);
  return {};
}

Verdict Answer(Exchange& exchange) {
  exchange.Answer();
  return {};
}

Verdict Forward(Exchange& exchange) {
  exchange.Forward();
  return {};
}

// As the driver's RmPerformVersionCheck, which would write each mismatch to the kernel's log.
Verdict CheckVersion(Exchange& exchange) {
  const Params argument = exchange.Working(kArgument);
  std::string theirs = argument.GetText("versionString");
  const std::string& ours = exchange.guest().host.version();

  const uint64_t command = argument.Get64("cmd");
  if (command == rm::NV_RM_API_VERSION_CMD_QUERY || theirs == ours ||
      (command == rm::NV_RM_API_VERSION_CMD_RELAXED &&
       theirs.starts_with(ours.substr(0, ours.find('.')) + '.'))) {
    return Forward(exchange);
  }
  argument.SetText("versionString", ours);
  argument.Set("reply", rm::NV_RM_API_VERSION_REPLY_RECOGNIZED);
  std::ranges::replace_if(theirs, [](char c) { return c < ' ' || c > '~'; }, '?');
  return Denial{
      .why = "the guest's libraries are version " + theirs + ", but the driver is version " + ours,
      .has_reply = true};
}

// One level of links only, so that there is no cycle and no long chain.
Verdict RegisterFile(Exchange& exchange) {
  File& file = *exchange.file();
  const std::shared_ptr<File> control = exchange.NamedFile();
  const auto may_link = [&] { return !file.is_control && !file.control && !control->control; };
  {
    const MutexLock lock(exchange.mutex());
    if (control == nullptr || control.get() == &file ||
        control->node.kind != rm::Node::Kind::kControl || control->use == File::Use::kExport ||
        !may_link()) {
      return Denial{"these two files cannot be linked"};
    }
    control->is_control = true;
  }
  exchange.Forward();
  const MutexLock lock(exchange.mutex());
  if (exchange.succeeded() && may_link()) file.control = control;
  return {};
}

// The driver looks each channel of a list up in the client beside it.
Verdict IdleChannels(Exchange& exchange) {
  for (const rm::Walk::Slot& slot : exchange.walk().slots) {
    if (slot.field->role == rm::Role::kClient &&
        exchange.walk().ValueOf(slot) != exchange.client()->root->guest) {
      return Denial{"it names the channels of another client", rm::NV_ERR_INVALID_CLIENT};
    }
  }
  return Forward(exchange);
}

}  // namespace gpukit::broker

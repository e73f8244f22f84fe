#include "broker/trace/compare.h"

#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "broker/trace/decode.h"
#include "broker/trace/describe.h"
#include "broker/trace/replayer.h"
#include "hal/rm/constants/constants.h"

namespace gpukit::trace {
namespace {

// Both of UVM_MM_INITIALIZE's good answers become NV_OK. Which one comes depends on a flag that the
// broker always sets, and callers take either.
Event Settled(const Decoded& decoded, Event event) {
  if (event.node.kind == rm::Node::Kind::kUvm && event.request == rm::UVM_MM_INITIALIZE &&
      StatusOf(decoded, event) == rm::NV_WARN_NOTHING_TO_DO) {
    Store(event.buffers[0].after, decoded.status->offset, 4, rm::NV_OK);
  }
  return event;
}

Replayed Settled(Replayed call) {
  call.event = Settled(call.decoded, std::move(call.event));
  return call;
}

class Tally {
 public:
  // False if the call was not made, so that there is nothing to compare.
  bool Count(const Replayed& call) {
    if (call.decoded.obstacle.empty()) {
      ++made_;
      if (call.padded) ++padded_;
      return true;
    }
    ++skipped_;
    const bool matters = Succeeded(call.decoded, call.event);
    Note(call, absl::StrCat("not made, since ", call.decoded.obstacle,
                            matters ? "" : "; it failed in the trace too"));
    if (matters) Differs();
    return false;
  }

  void Note(const Replayed& call, std::string_view what) {
    absl::StrAppend(&findings_.text, call.event.line, ": ", NameOf(call.decoded, call.event), ": ",
                    what, "\n");
  }

  void Differs() { ++findings_.differences; }

  Findings Finish() {
    std::string& text = findings_.text;
    absl::StrAppend(&text, "calls made: ", made_);
    if (padded_ != 0) absl::StrAppend(&text, ", with zeros for missing buffers: ", padded_);
    if (skipped_ != 0) absl::StrAppend(&text, ", not made: ", skipped_);
    absl::StrAppend(&text, ", different: ", findings_.differences, "\n");
    return std::move(findings_);
  }

 private:
  Findings findings_;
  size_t made_ = 0;
  size_t padded_ = 0;
  size_t skipped_ = 0;
};

}  // namespace

Findings Replay(const rm::Abi& abi, std::span<const Event> events, broker::Device& device) {
  Tally tally;
  Replayer replayer(abi, device);
  for (const Event& recorded : events) {
    const Replayed call = Settled(replayer.Play(recorded));
    if (!tally.Count(call)) continue;
    const std::string now = OutcomeOf(call.decoded, call.event);
    const std::string then = OutcomeOf(call.decoded, Settled(call.decoded, recorded));
    // A line without a reply shows no status, and may show -1 for any errno.
    if (recorded.has_reply ? now == then : (call.event.result < 0) == (recorded.result < 0)) {
      if (!recorded.has_reply && call.event.result >= 0 && !Succeeded(call.decoded, call.event)) {
        tally.Note(call, now + "; the trace has no status to compare");
      }
      continue;
    }
    tally.Note(call, absl::StrCat(now, ", but ", then, " in the trace"));
    tally.Differs();
  }
  return tally.Finish();
}

Findings Diff(const rm::Abi& abi, std::span<const Event> events, broker::Device& direct,
              broker::Device& brokered) {
  std::vector<Event> first_run;
  {
    Replayer replayer(abi, direct);
    for (const Event& recorded : events)
      first_run.push_back(Settled(replayer.Play(recorded)).event);
  }
  Tally tally;
  Replayer replayer(abi, brokered);
  for (size_t i = 0; i < events.size(); ++i) {
    const Replayed call = Settled(replayer.Play(events[i]));
    if (!tally.Count(call)) continue;
    std::vector<FieldDifference> differences = {
        {"outcome", OutcomeOf(call.decoded, first_run[i]), OutcomeOf(call.decoded, call.event)}};
    if (differences[0].one == differences[0].other) {
      differences = CompareReplies(call.decoded, first_run[i], call.event);
    }
    for (const auto& [field, one, other] : differences) {
      tally.Note(call,
                 absl::StrCat(field, " is ", one, " directly, ", other, " through the broker"));
    }
    if (!differences.empty()) tally.Differs();
  }
  return tally.Finish();
}

}  // namespace gpukit::trace

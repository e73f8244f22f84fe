#include "broker/trace/check.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "broker/engine/engine.h"
#include "broker/trace/decode.h"
#include "broker/trace/describe.h"
#include "broker/trace/reader.h"
#include "hal/rm/abi/abi.h"

namespace gpukit::trace {
namespace {

constexpr size_t kMostDistinct = 10'000;

class Checker {
 public:
  explicit Checker(const rm::Abi& abi) : abi_(&abi) {}

  const rm::Abi& abi() const { return *abi_; }
  size_t refused() const { return refused_; }

  void Add(Event event) {
    rm::Walk walk = WalkOver(*abi_, event);
    // A line without a reply may come from a tracer that had to guess the size of the argument.
    if (!event.has_reply && walk.call != nullptr && !event.buffers.empty() &&
        walk.status == nullptr && event.buffers[0].before.size() != walk.size) {
      Bytes& argument = event.buffers[0].before;
      argument.resize(std::min<size_t>(argument.size(), walk.size));
      if (argument.empty() || argument.size() < walk.size) event.buffers.clear();
      walk = WalkOver(*abi_, event);
    }
    const rm::Verdict verdict = broker::Screen(walk, broker::Reach::kDescriptors);
    if (verdict && verdict->error == ENOTTY && event.node_is_guessed) return;  // Another device's.
    ++calls_;
    if (!verdict || verdict->as_driver) {
      if (!verdict && !walk.gaps.empty()) ++partly_;
      return;
    }
    ++refused_;
    std::string what =
        absl::StrCat(NameOf(Decode(*abi_, event), event), " (0x", absl::Hex(walk.number), ", ",
                     walk.size, " bytes): ", verdict->why);
    if (found_.size() < kMostDistinct || found_.contains(what)) {
      ++found_.try_emplace(std::move(what), event.line, 0).first->second.second;
    }
  }

  Findings Finish(std::string_view how_chosen) const {
    std::map<uint64_t, std::string> lines;
    for (const auto& [what, seen] : found_) {
      const auto [line, times] = seen;
      lines[line] = times == 1 ? what : absl::StrCat(what, " (", times, " times)");
    }
    Findings findings = {.differences = lines.size()};
    for (const auto& [line, what] : lines) absl::StrAppend(&findings.text, line, ": ", what, "\n");
    absl::StrAppend(&findings.text, "table: ", abi_->version(), how_chosen, ", calls: ", calls_);
    if (partly_ != 0) absl::StrAppend(&findings.text, ", without all their buffers: ", partly_);
    absl::StrAppend(&findings.text, ", refused: ", refused_, "\n");
    return findings;
  }

 private:
  const rm::Abi* abi_;
  size_t calls_ = 0;
  size_t partly_ = 0;
  size_t refused_ = 0;
  std::map<std::string, std::pair<uint64_t, size_t>> found_;  // The first line, and how many.
};

}  // namespace

absl::StatusOr<Findings> Check(const std::string& path, const std::string& driver_version) {
  std::vector<Checker> checkers;  // The newest first.
  if (!driver_version.empty()) {
    const auto abi = rm::Abi::ForVersion(driver_version);
    if (!abi.ok()) return absl::InvalidArgumentError(abi.status().message());
    checkers.emplace_back(**abi);
  }
  const absl::Status status = ReadTrace(path, [&](const Event& event) {
    if (event.op == Event::Op::kHeader && checkers.empty()) {
      const auto abi = rm::Abi::ForVersion(event.driver_version);
      if (!abi.ok()) {
        return absl::FailedPreconditionError(
            absl::StrCat(path, ": ", abi.status().message(), "; or choose another with --driver"));
      }
      checkers.emplace_back(**abi);
    }
    if (checkers.empty()) {
      for (const std::string_view version : rm::Abi::DistinctVersions()) {
        checkers.emplace(checkers.begin(), **rm::Abi::ForVersion(version));
      }
    }
    if (event.op != Event::Op::kIoctl) return absl::OkStatus();
    for (Checker& checker : checkers) checker.Add(event);
    if (checkers.size() == 1) return absl::OkStatus();
    if (const auto abi = rm::Abi::ForVersion(VersionClaimed(event)); abi.ok()) {
      const auto same =
          std::ranges::find(checkers, (*abi)->calls().data(),
                            [](const Checker& each) { return each.abi().calls().data(); });
      if (same != checkers.end()) checkers = {*same};
    }
    return absl::OkStatus();
  });
  const auto best = std::ranges::min_element(checkers, {}, &Checker::refused);
  if (!status.ok() && (best == checkers.end() || best->refused() == 0)) return status;
  Findings findings = best->Finish(checkers.size() == 1 ? "" : " (the best fit; --driver chooses)");
  findings.broken = status;
  return findings;
}

}  // namespace gpukit::trace

#include "hal/linux/linux_backend.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "hal/linux/card_probe.h"
#include "hal/linux/cards.h"
#include "hal/linux/diagnose.h"
#include "hal/linux/kernel_log.h"
#include "hal/linux/names.h"
#include "hal/linux/process_info.h"
#include "hal/linux/process_probe.h"
#include "platform/clock.h"

namespace gpukit {
namespace {

// The fingerprint misses a change between two drivers that have no DRM node.
constexpr int64_t kRescanNs = 10'000'000'000;

class LinuxBackend : public Backend {
 public:
  LinuxBackend(const std::string& root, const Directory::Observer* observer)
      : root_(root), observer_(observer), lookup_(MakeProcessLookup(root)) {}

  std::string name() const override { return "linux"; }

  void Want(const Wishes& wishes) override { wishes_ = wishes; }

  absl::StatusOr<std::vector<std::shared_ptr<Probe>>> Discover() override {
    const uint64_t shortages = DescriptorShortages();
    const Directory root(root_, observer_);
    std::vector<Directory::Entry> fingerprint = CardFingerprint(root);
    const int64_t now_ns = MonotonicNanos();
    if (fingerprint != fingerprint_ || now_ns - scanned_at_ns_ > kRescanNs) {
      const std::vector<Card> cards = ScanCards(root);
      if (DescriptorShortages() == shortages) {
        Adopt(cards);
        fingerprint_ = std::move(fingerprint);
        scanned_at_ns_ = now_ns;
      } else if (cards_.empty()) {
        return absl::ResourceExhaustedError("cannot look for GPUs: " + ErrorText(EMFILE));
      }
    }
    std::vector<std::shared_ptr<Probe>> probes(cards_.begin(), cards_.end());
    if (processes_ != nullptr &&
        (wishes_.processes ||
         wishes_.Any({Metric::kUtilization, Metric::kActivity, Metric::kSharedMemoryUsed}))) {
      probes.push_back(processes_);
    }
    if (log_ != nullptr && wishes_.Any({Metric::kXidErrors, Metric::kLastXid, Metric::kRecentXids}))
      probes.push_back(log_);
    return probes;
  }

  std::vector<Finding> Diagnose() override { return DiagnoseLinux(root_); }

 private:
  const std::string& NameOf(const Card& card) {
    const auto [entry, added] = names_.try_emplace({card.vendor_id, card.device_id, card.revision});
    if (added) entry->second = MarketingName(root_, card);
    return entry->second;
  }

  // Keeps the probes of the cards that have not changed.
  void Adopt(const std::vector<Card>& cards) {
    const std::vector<std::shared_ptr<CardProbe>> before = std::exchange(cards_, {});
    for (const Card& card : cards) {
      const auto known = std::ranges::find(before, card, &CardProbe::card);
      cards_.push_back(known != before.end()
                           ? *known
                           : std::make_shared<CardProbe>(root_, observer_, card, NameOf(card)));
    }
    std::vector<std::string> nvidias;
    for (const Card& card : cards) {
      if (card.driver == "nvidia") nvidias.push_back(card.id);
    }
    if (nvidias.empty()) {
      log_ = nullptr;
    } else if (log_ == nullptr || log_->ids() != nvidias) {
      log_ = std::make_shared<KernelLogProbe>(root_, std::move(nvidias));
    }
    std::vector<Card> with_clients;
    std::ranges::copy_if(cards, std::back_inserter(with_clients), HasDrmClients);
    if (with_clients.empty()) {
      processes_ = nullptr;
    } else if (processes_ == nullptr || processes_->cards() != with_clients) {
      processes_ = std::make_shared<ProcessProbe>(root_, std::move(with_clients), lookup_);
    }
  }

  const std::string root_;
  const Directory::Observer* const observer_;
  const ProcessLookup lookup_;
  std::vector<Directory::Entry> fingerprint_;
  int64_t scanned_at_ns_ = 0;
  std::map<std::tuple<uint16_t, uint16_t, std::optional<uint32_t>>, std::string> names_;
  std::vector<std::shared_ptr<CardProbe>> cards_;
  std::shared_ptr<ProcessProbe> processes_;
  std::shared_ptr<KernelLogProbe> log_;
  Wishes wishes_;
};

}  // namespace

std::shared_ptr<Backend> MakeLinuxBackend(const std::string& root,
                                          const Directory::Observer* observer) {
  return std::make_shared<LinuxBackend>(root, observer);
}

}  // namespace gpukit

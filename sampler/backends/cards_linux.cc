#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "hal/linux/cards.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/mutex.h"
#include "sampler/backends/cards.h"

namespace gpukit {
namespace {

// The fingerprint misses a change between two drivers that have no DRM node.
constexpr int64_t kRescanNs = 10'000'000'000;

// Scans only when the cards have changed; whether one sleeps is read afresh. Thread-safe.
class SysfsCards {
 public:
  SysfsCards(std::string root, uint16_t vendor) : root_(std::move(root)), vendor_(vendor) {}

  std::vector<KnownCard> List() {
    const Directory root(root_);
    std::vector<KnownCard> known;
    const std::shared_ptr<const Scan> scan = Current(root);
    for (const Card& card : scan->cards) {
      known.push_back({card.id, card.driver, IsSuspended(root, card)});
    }
    return known;
  }

  bool Is(const std::string& id, bool (*holds)(const Directory&, const Card&)) {
    const Directory root(root_);
    std::shared_ptr<const Scan> scan = Last();
    if (scan == nullptr) scan = Current(root);
    const auto card = std::ranges::find(scan->cards, id, &Card::id);
    return card != scan->cards.end() && holds(root, *card);
  }

 private:
  struct Scan {
    std::vector<Directory::Entry> fingerprint;
    int64_t time_ns;
    std::vector<Card> cards;
  };

  std::shared_ptr<const Scan> Last() {
    const MutexLock lock(mutex_);
    return scan_;
  }

  std::shared_ptr<const Scan> Current(const Directory& root) {
    Scan next = {CardFingerprint(root), MonotonicNanos()};
    if (std::shared_ptr<const Scan> last = Last();
        last && last->fingerprint == next.fingerprint && next.time_ns - last->time_ns < kRescanNs) {
      return last;
    }
    next.cards = ScanCards(root, vendor_);
    const MutexLock lock(mutex_);
    return scan_ = std::make_shared<const Scan>(std::move(next));
  }

  const std::string root_;
  const uint16_t vendor_;
  Mutex mutex_;
  std::shared_ptr<const Scan> scan_ GUARDED_BY(mutex_);
};

}  // namespace

CardWatch WatchCards(const std::string& root, uint16_t vendor) {
  const auto cards = std::make_shared<SysfsCards>(root.empty() ? "/" : root, vendor);
  return {.list = [cards] { return cards->List(); },
          .is_suspended = [cards](const std::string& id) { return cards->Is(id, IsSuspended); },
          .dozes = [cards](const std::string& id) { return cards->Is(id, Dozes); }};
}

}  // namespace gpukit

// What the OS knows about a vendor's cards, so that the vendor's library need not wake them.

#ifndef GPUKIT_HAL_VENDOR_LIBRARY_CARDS_H_
#define GPUKIT_HAL_VENDOR_LIBRARY_CARDS_H_

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace gpukit {

struct KnownCard {
  std::string id;      // The PCI address.
  std::string driver;  // Empty if none is bound.
  bool suspended = false;
};

// The functions are thread-safe and wake nothing. The defaults suit an OS that tells nothing.
struct CardWatch {
  std::function<std::vector<KnownCard>()> list = [] { return std::vector<KnownCard>(); };
  std::function<bool(const std::string& id)> is_suspended = [](const std::string&) {
    return false;
  };
  // Whether it goes to sleep when it is left alone.
  std::function<bool(const std::string& id)> dozes = [](const std::string&) { return false; };
};

// False if there is no card: in WSL and some containers only the library knows the GPUs.
inline bool AllSuspended(const std::vector<KnownCard>& cards) {
  return !cards.empty() && std::ranges::all_of(cards, &KnownCard::suspended);
}

// Whether reading the GPU at this address could wake it. With no address, it could be any card.
inline bool MaySleep(const CardWatch& cards, const std::string& id) {
  if (!id.empty()) return cards.is_suspended(id);
  return std::ranges::any_of(cards.list(), &KnownCard::suspended);
}

}  // namespace gpukit

#endif  // GPUKIT_HAL_VENDOR_LIBRARY_CARDS_H_

#include "hal/linux/names.h"

#include <cstddef>
#include <cstring>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "hal/linux/attribute.h"
#include "hal/pci.h"
#include "platform/file.h"

namespace gpukit {
namespace {

// What follows the first line start that reads `start`. memmem is many times faster here than
// string_view::find, which stops at every line feed of a 1.4 MB file.
std::string_view After(std::string_view text, const std::string& start) {
  absl::ConsumePrefix(&text, "\xef\xbb\xbf");
  if (absl::ConsumePrefix(&text, start) || text.empty()) return text;
  const std::string needle = "\n" + start;
  const void* found = memmem(text.data(), text.size(), needle.data(), needle.size());
  if (found == nullptr) return "";
  return text.substr(static_cast<const char*>(found) - text.data() + needle.size());
}

std::string_view FirstLine(std::string_view text) { return Clean(text.substr(0, text.find('\n'))); }

// Lines read "73BF,<tab>C0,<tab>AMD Radeon RX 6900 XT".
std::string_view FromAmdgpuIds(std::string_view text, const Card& card) {
  const std::string key =
      absl::StrFormat("%04X,\t%02X,", card.device_id, card.revision.value_or(0));
  return FirstLine(After(text, key));
}

// A vendor's line is followed by "<tab>56a5  DG2 [Arc A380]" for each device.
std::string_view FromPciIds(std::string_view text, const Card& card) {
  const std::string device = absl::StrFormat("\t%04x  ", card.device_id);
  text = After(text, absl::StrFormat("%04x  ", card.vendor_id));
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    text.remove_prefix(end + 1);
    if (!text.empty() && absl::ascii_isxdigit(text.front())) break;
    if (!absl::ConsumePrefix(&text, device)) continue;
    const std::string_view name = FirstLine(text);
    const size_t open = name.find('[');
    if (open == std::string_view::npos || !name.ends_with(']')) return name;
    return name.substr(open + 1, name.size() - open - 2);
  }
  return "";
}

struct Database {
  const char* path;
  std::string_view (*find)(std::string_view text, const Card& card);
};

constexpr Database kDatabases[] = {
    {"/usr/share/libdrm/amdgpu.ids", FromAmdgpuIds},
    {"/usr/share/misc/pci.ids", FromPciIds},
    {"/usr/share/hwdata/pci.ids", FromPciIds},
    {"/usr/share/pci.ids", FromPciIds},
};

std::string NameBelow(const std::string& root, const Card& card) {
  constexpr size_t kLongestName = 200;
  const bool amdgpu_ids_apply = card.vendor_id == kAmdVendorId && card.revision;
  for (const Database& database : kDatabases) {
    if (database.find == FromAmdgpuIds && !amdgpu_ids_apply) continue;
    const MappedFile file(root + database.path);
    const std::string_view name = absl::StripPrefix(database.find(file.text(), card), "AMD ");
    if (!name.empty()) return std::string(name.substr(0, kLongestName));
  }
  return "";
}

}  // namespace

std::string MarketingName(const std::string& root, const Card& card) {
  if (card.vendor_id == 0) return "";
  const std::string name = NameBelow(root, card);
  return name.empty() && root != "/" ? NameBelow("", card) : name;
}

}  // namespace gpukit

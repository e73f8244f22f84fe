#include "hal/darwin/registry.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace gpukit::darwin {
namespace {

constexpr size_t kLongestText = 1024;

absl::Status Failure(const char* function, kern_return_t result) {
  return absl::UnavailableError(absl::StrCat(
      function, " failed with 0x", absl::Hex(static_cast<uint32_t>(result), absl::kZeroPad8)));
}

}  // namespace

CFTypeRef Properties::Find(const char* key) const {
  if (!exists()) return nullptr;
  const CFTypeRef name = api_->CFStringCreateWithCString(nullptr, key, kCFStringEncodingUTF8);
  if (name == nullptr) return nullptr;
  const CFTypeRef value = api_->CFDictionaryGetValue(dictionary_.get(), name);
  api_->CFRelease(name);
  return value;
}

bool Properties::Is(CFTypeRef value, CFTypeID (*Api::*type)()) const {
  return value != nullptr && api_->CFGetTypeID(value) == ((*api_).*type)();
}

std::string Properties::Bytes(CFTypeRef data) const {
  const CFIndex size = std::min<CFIndex>(api_->CFDataGetLength(data), kLongestText);
  if (size <= 0) return "";
  const uint8_t* bytes = api_->CFDataGetBytePtr(data);
  return {bytes, bytes + size};
}

Properties Properties::Dictionary(const char* key) const {
  Properties inner;
  if (const CFTypeRef value = Find(key); Is(value, &Api::CFDictionaryGetTypeID)) {
    inner.api_ = api_;
    inner.dictionary_ = {dictionary_, value};
  }
  return inner;
}

std::optional<uint64_t> Properties::Count(const char* key) const {
  const CFTypeRef value = Find(key);
  uint64_t count = 0;
  if (Is(value, &Api::CFNumberGetTypeID)) {
    if (!api_->CFNumberGetValue(value, kCFNumberSInt64Type, &count)) return std::nullopt;
  } else if (Is(value, &Api::CFDataGetTypeID)) {
    const std::string bytes = Bytes(value);
    if (bytes.empty() || bytes.size() > sizeof count) return std::nullopt;
    for (size_t i = 0; i < bytes.size(); ++i) {
      count |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
    }
  } else {
    return std::nullopt;
  }
  return count > INT64_MAX ? std::nullopt : std::optional(count);
}

std::string Properties::Text(const char* key) const {
  const CFTypeRef value = Find(key);
  if (Is(value, &Api::CFDataGetTypeID)) {
    const std::string bytes = Bytes(value);
    return bytes.substr(0, bytes.find('\0'));
  }
  std::array<char, kLongestText + 1> text{};
  const bool copied =
      Is(value, &Api::CFStringGetTypeID) &&
      api_->CFStringGetCString(value, text.data(), text.size(), kCFStringEncodingUTF8);
  return copied ? text.data() : "";
}

bool Properties::IsTrue(const char* key) const {
  const CFTypeRef value = Find(key);
  return Is(value, &Api::CFBooleanGetTypeID) && api_->CFBooleanGetValue(value);
}

Entry::Entry(std::shared_ptr<const Api> api, io_object_t object)
    : api_(std::move(api)), object_(object) {}

Entry::Entry(Entry&& other) noexcept
    : api_(std::move(other.api_)), object_(std::exchange(other.object_, 0)) {}

Entry::~Entry() {
  if (object_ != 0) api_->IOObjectRelease(object_);
}

absl::StatusOr<std::vector<Entry>> Entry::Matching(const std::shared_ptr<const Api>& api,
                                                   const char* class_name) {
  const CFTypeRef matching = api->IOServiceMatching(class_name);
  if (matching == nullptr) return absl::UnavailableError("IOServiceMatching failed");
  io_object_t iterator = 0;
  const kern_return_t result =
      api->IOServiceGetMatchingServices(kIOMainPortDefault, matching, &iterator);
  if (result != 0) return Failure("IOServiceGetMatchingServices", result);

  const Entry owner(api, iterator);
  std::vector<Entry> entries;
  // Where nothing matches, there may be no iterator.
  while (const io_object_t object = iterator != 0 ? api->IOIteratorNext(iterator) : 0) {
    entries.push_back(Entry(api, object));
  }
  return entries;
}

std::optional<uint64_t> Entry::Id() const {
  uint64_t id = 0;
  if (api_->IORegistryEntryGetRegistryEntryID(object_, &id) != 0) return std::nullopt;
  return id;
}

std::string Entry::ClassName() const {
  std::array<char, kIoNameSize + 1> name{};
  return api_->IOObjectGetClass(object_, name.data()) == 0 ? name.data() : "";
}

std::optional<Entry> Entry::Parent() const {
  // The kernel's stub takes an io_name_t.
  constexpr std::array<char, kIoNameSize> kPlane = {"IOService"};
  io_object_t parent = 0;
  if (api_->IORegistryEntryGetParentEntry(object_, kPlane.data(), &parent) != 0)
    return std::nullopt;
  return Entry(api_, parent);
}

absl::StatusOr<Properties> Entry::CopyProperties() const {
  CFTypeRef dictionary = nullptr;
  const kern_return_t result =
      api_->IORegistryEntryCreateCFProperties(object_, &dictionary, nullptr, 0);
  if (result != 0 || dictionary == nullptr) {
    return Failure("IORegistryEntryCreateCFProperties", result);
  }
  Properties properties;
  properties.api_ = api_;
  properties.dictionary_ = {dictionary, api_->CFRelease};
  return properties;
}

}  // namespace gpukit::darwin

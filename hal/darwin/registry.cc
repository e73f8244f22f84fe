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
// The kernel's stubs take an io_name_t.
constexpr std::array<char, kIoNameSize> kPlane = {"IOService"};

absl::Status Failure(const char* function, kern_return_t result) {
  return absl::UnavailableError(absl::StrCat(
      function, " failed with 0x", absl::Hex(static_cast<uint32_t>(result), absl::kZeroPad8)));
}

}  // namespace

std::shared_ptr<const void> Own(const Api& api, CFTypeRef object) {
  if (object == nullptr) return nullptr;
  return {object, api.CFRelease};
}

std::shared_ptr<const void> NewString(const Api& api, const char* text) {
  return Own(api, api.CFStringCreateWithCString(nullptr, text, kCFStringEncodingUTF8));
}

std::string TextOf(const Api& api, CFTypeRef value) {
  std::array<char, kLongestText + 1> text{};
  const bool copied =
      value != nullptr && api.CFGetTypeID(value) == api.CFStringGetTypeID() &&
      api.CFStringGetCString(value, text.data(), text.size(), kCFStringEncodingUTF8);
  return copied ? text.data() : "";
}

Properties::Properties(std::shared_ptr<const Api> api, CFTypeRef owned_dictionary)
    : api_(std::move(api)), dictionary_(Own(*api_, owned_dictionary)) {}

CFTypeRef Properties::Find(const char* key) const {
  const std::shared_ptr<const void> name = exists() ? NewString(*api_, key) : nullptr;
  return name ? api_->CFDictionaryGetValue(dictionary_.get(), name.get()) : nullptr;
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

Properties Properties::Within(CFTypeRef value) const {
  Properties inner;
  if (Is(value, &Api::CFDictionaryGetTypeID)) {
    inner.api_ = api_;
    inner.dictionary_ = {dictionary_, value};
  }
  return inner;
}

Properties Properties::Dictionary(const char* key) const { return Within(Find(key)); }

std::vector<Properties> Properties::Dictionaries(const char* key) const {
  std::vector<Properties> all;
  const CFTypeRef array = Find(key);
  const CFIndex count = Is(array, &Api::CFArrayGetTypeID) ? api_->CFArrayGetCount(array) : 0;
  for (CFIndex i = 0; i < count; ++i) {
    Properties item = Within(api_->CFArrayGetValueAtIndex(array, i));
    if (item.exists()) all.push_back(std::move(item));
  }
  return all;
}

std::string Properties::Data(const char* key) const {
  const CFTypeRef value = Find(key);
  return Is(value, &Api::CFDataGetTypeID) ? Bytes(value) : "";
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
  return value != nullptr ? TextOf(*api_, value) : "";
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
  return Drain(api, iterator);
}

std::optional<Entry> Entry::Named(const std::shared_ptr<const Api>& api, const char* class_name,
                                  std::string_view name) {
  absl::StatusOr<std::vector<Entry>> entries = Matching(api, class_name);
  if (!entries.ok()) return std::nullopt;
  for (Entry& entry : *entries) {
    std::array<char, kIoNameSize + 1> own{};
    if (api->IORegistryEntryGetName(entry.object_, own.data()) == 0 && name == own.data()) {
      return std::move(entry);
    }
  }
  return std::nullopt;
}

absl::StatusOr<std::vector<Entry>> Entry::Children() const {
  io_object_t iterator = 0;
  const kern_return_t result =
      api_->IORegistryEntryGetChildIterator(object_, kPlane.data(), &iterator);
  if (result != 0) return Failure("IORegistryEntryGetChildIterator", result);
  return Drain(api_, iterator);
}

io_object_t Entry::Open() const {
  io_object_t connection = 0;
  return api_->IOServiceOpen(object_, api_->mach_task_self(), 0, &connection) == 0 ? connection : 0;
}

std::vector<Entry> Entry::Drain(const std::shared_ptr<const Api>& api, io_object_t iterator) {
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
  return Properties(api_, dictionary);
}

}  // namespace gpukit::darwin

// The I/O Registry behind owning, type-checked handles. CoreFoundation crashes on a null or
// mistyped object, and a driver may publish any type under any key.

#ifndef GPUKIT_HAL_DARWIN_REGISTRY_H_
#define GPUKIT_HAL_DARWIN_REGISTRY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/darwin/api.h"

namespace gpukit::darwin {

// Takes over what a Create or Copy function returned. Null stays null.
std::shared_ptr<const void> Own(const Api& api, CFTypeRef object);
std::shared_ptr<const void> NewString(const Api& api, const char* text);
// Empty unless it is a string.
std::string TextOf(const Api& api, CFTypeRef value);

// A copy of an entry's properties, or a dictionary within it. A key that is missing and a value of
// another type read alike. The default one is empty.
class Properties {
 public:
  Properties() = default;
  Properties(std::shared_ptr<const Api> api, CFTypeRef owned_dictionary);

  Properties Dictionary(const char* key) const;
  // The dictionaries in the array at `key`.
  std::vector<Properties> Dictionaries(const char* key) const;
  std::string Data(const char* key) const;
  // From a number, or from up to eight little-endian bytes. A negative one is no value.
  std::optional<uint64_t> Count(const char* key) const;
  // From a string, or from bytes up to the first NUL. Empty if there is none.
  std::string Text(const char* key) const;
  bool IsTrue(const char* key) const;

  bool exists() const { return dictionary_ != nullptr; }
  CFTypeRef get() const { return dictionary_.get(); }

 private:
  Properties Within(CFTypeRef value) const;
  CFTypeRef Find(const char* key) const;
  bool Is(CFTypeRef value, CFTypeID (*Api::*type)()) const;
  std::string Bytes(CFTypeRef data) const;

  std::shared_ptr<const Api> api_;
  std::shared_ptr<const void> dictionary_;  // Shares ownership of the outermost dictionary.
};

// One reference to an object of the kernel. Movable.
class Entry {
 public:
  // The services of a class and its subclasses.
  static absl::StatusOr<std::vector<Entry>> Matching(const std::shared_ptr<const Api>& api,
                                                     const char* class_name);

  static std::optional<Entry> Named(const std::shared_ptr<const Api>& api, const char* class_name,
                                    std::string_view name);

  Entry(Entry&& other) noexcept;
  ~Entry();

  // Never reused until the machine restarts.
  std::optional<uint64_t> Id() const;
  std::string ClassName() const;
  std::optional<Entry> Parent() const;
  absl::StatusOr<Properties> CopyProperties() const;
  absl::StatusOr<std::vector<Entry>> Children() const;
  // A connection, for IOServiceClose, or 0.
  io_object_t Open() const;

 private:
  Entry(std::shared_ptr<const Api> api, io_object_t object);
  static std::vector<Entry> Drain(const std::shared_ptr<const Api>& api, io_object_t iterator);

  std::shared_ptr<const Api> api_;
  io_object_t object_;
};

}  // namespace gpukit::darwin

#endif  // GPUKIT_HAL_DARWIN_REGISTRY_H_

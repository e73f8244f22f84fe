// The I/O Registry behind owning, type-checked handles. CoreFoundation crashes on a null or
// mistyped object, and a driver may publish any type under any key.

#ifndef GPUKIT_HAL_DARWIN_REGISTRY_H_
#define GPUKIT_HAL_DARWIN_REGISTRY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "hal/darwin/api.h"

namespace gpukit::darwin {

// A copy of an entry's properties, or a dictionary within it. A key that is missing and a value of
// another type read alike. The default one is empty.
class Properties {
 public:
  Properties() = default;

  Properties Dictionary(const char* key) const;
  // From a number, or from up to eight little-endian bytes. A negative one is no value.
  std::optional<uint64_t> Count(const char* key) const;
  // From a string, or from bytes up to the first NUL. Empty if there is none.
  std::string Text(const char* key) const;
  bool IsTrue(const char* key) const;

  bool exists() const { return dictionary_ != nullptr; }

 private:
  friend class Entry;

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

  Entry(Entry&& other) noexcept;
  ~Entry();

  // Never reused until the machine restarts.
  std::optional<uint64_t> Id() const;
  std::string ClassName() const;
  std::optional<Entry> Parent() const;
  absl::StatusOr<Properties> CopyProperties() const;

 private:
  Entry(std::shared_ptr<const Api> api, io_object_t object);

  std::shared_ptr<const Api> api_;
  io_object_t object_;
};

}  // namespace gpukit::darwin

#endif  // GPUKIT_HAL_DARWIN_REGISTRY_H_

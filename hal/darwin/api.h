// The functions of IOKit, CoreFoundation and libSystem that gpukit calls, under Apple's names.
// They are found at run time, so building needs no Apple SDK.

#ifndef GPUKIT_HAL_DARWIN_API_H_
#define GPUKIT_HAL_DARWIN_API_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

namespace gpukit::darwin {

// CFBase.h, CFNumber.h and CFString.h, on 64-bit targets.
using Boolean = uint8_t;
using CFIndex = int64_t;
using CFTypeID = uint64_t;
using CFTypeRef = const void*;
inline constexpr CFIndex kCFNumberSInt64Type = 4;
inline constexpr uint32_t kCFStringEncodingUTF8 = 0x08000100;

// IOTypes.h and IOKitLib.h. An object is a Mach port name, and 0 is none.
using io_object_t = uint32_t;
using kern_return_t = int32_t;
inline constexpr uint32_t kIOMainPortDefault = 0;
inline constexpr size_t kIoNameSize = 128;

struct Api {
  void (*CFRelease)(CFTypeRef object);
  CFTypeID (*CFGetTypeID)(CFTypeRef object);
  CFTypeID (*CFBooleanGetTypeID)();
  CFTypeID (*CFDataGetTypeID)();
  CFTypeID (*CFDictionaryGetTypeID)();
  CFTypeID (*CFNumberGetTypeID)();
  CFTypeID (*CFStringGetTypeID)();
  Boolean (*CFBooleanGetValue)(CFTypeRef boolean);
  const uint8_t* (*CFDataGetBytePtr)(CFTypeRef data);
  CFIndex (*CFDataGetLength)(CFTypeRef data);
  CFTypeRef (*CFDictionaryGetValue)(CFTypeRef dictionary, CFTypeRef key);
  Boolean (*CFNumberGetValue)(CFTypeRef number, CFIndex type, void* value);
  CFTypeRef (*CFStringCreateWithCString)(CFTypeRef allocator, const char* text, uint32_t encoding);
  Boolean (*CFStringGetCString)(CFTypeRef string, char* buffer, CFIndex size, uint32_t encoding);

  CFTypeRef (*IOServiceMatching)(const char* class_name);
  // Releases `matching`, even if it fails.
  kern_return_t (*IOServiceGetMatchingServices)(uint32_t port, CFTypeRef matching,
                                                io_object_t* iterator);
  io_object_t (*IOIteratorNext)(io_object_t iterator);
  kern_return_t (*IOObjectGetClass)(io_object_t object, char* name);
  kern_return_t (*IOObjectRelease)(io_object_t object);
  kern_return_t (*IORegistryEntryCreateCFProperties)(io_object_t entry, CFTypeRef* properties,
                                                     CFTypeRef allocator, uint32_t options);
  kern_return_t (*IORegistryEntryGetParentEntry)(io_object_t entry, const char* plane,
                                                 io_object_t* parent);
  kern_return_t (*IORegistryEntryGetRegistryEntryID)(io_object_t entry, uint64_t* id);

  int (*sysctlbyname)(const char* name, void* value, size_t* size, void* new_value,
                      size_t new_size);
};

struct Libraries {
  std::string core_foundation =
      "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation";
  std::string iokit = "/System/Library/Frameworks/IOKit.framework/IOKit";
  std::string system = "/usr/lib/libSystem.B.dylib";
};

// Fails with NotFound, naming the library or the function that is missing.
absl::StatusOr<Api> LoadApi(const Libraries& libraries);

}  // namespace gpukit::darwin

#endif  // GPUKIT_HAL_DARWIN_API_H_

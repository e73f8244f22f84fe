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

// AppleSMC's messages, for which Apple publishes no header.
struct SmcMessage {
  uint32_t key;
  uint8_t versions_and_limits[24];
  uint32_t size;
  uint32_t type;
  uint8_t attributes[4];
  uint8_t result;
  uint8_t status;
  uint8_t command;
  uint32_t index;
  char bytes[32];
};
static_assert(sizeof(SmcMessage) == 80);
inline constexpr uint32_t kSmcSelector = 2;
inline constexpr uint8_t kSmcReadKey = 5;
inline constexpr uint8_t kSmcKeyAtIndex = 8;
inline constexpr uint8_t kSmcKeyInfo = 9;

struct Api {
  void (*CFRelease)(CFTypeRef object);
  CFTypeID (*CFGetTypeID)(CFTypeRef object);
  CFTypeID (*CFArrayGetTypeID)();
  CFTypeID (*CFBooleanGetTypeID)();
  CFTypeID (*CFDataGetTypeID)();
  CFTypeID (*CFDictionaryGetTypeID)();
  CFTypeID (*CFNumberGetTypeID)();
  CFTypeID (*CFStringGetTypeID)();
  CFIndex (*CFArrayGetCount)(CFTypeRef array);
  CFTypeRef (*CFArrayGetValueAtIndex)(CFTypeRef array, CFIndex index);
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
  kern_return_t (*IORegistryEntryGetChildIterator)(io_object_t entry, const char* plane,
                                                   io_object_t* iterator);
  kern_return_t (*IORegistryEntryGetName)(io_object_t entry, char* name);
  kern_return_t (*IOServiceOpen)(io_object_t service, uint32_t task, uint32_t type,
                                 io_object_t* connection);
  kern_return_t (*IOServiceClose)(io_object_t connection);
  kern_return_t (*IOConnectCallStructMethod)(io_object_t connection, uint32_t selector,
                                             const void* in, size_t in_size, void* out,
                                             size_t* out_size);

  // The library is private, so a release of macOS may lack it.
  bool has_io_report;
  CFTypeRef (*IOReportCopyChannelsInGroup)(CFTypeRef group, CFTypeRef subgroup, uint64_t, uint64_t,
                                           uint64_t);
  CFTypeRef (*IOReportCreateSubscription)(CFTypeRef allocator, CFTypeRef wanted, CFTypeRef* granted,
                                          uint64_t, CFTypeRef* error);
  CFTypeRef (*IOReportCreateSamples)(CFTypeRef subscription, CFTypeRef channels, CFTypeRef* error);
  CFTypeRef (*IOReportChannelGetChannelName)(CFTypeRef channel);
  CFTypeRef (*IOReportChannelGetUnitLabel)(CFTypeRef channel);
  int64_t (*IOReportSimpleGetIntegerValue)(CFTypeRef channel, int32_t);
  int32_t (*IOReportStateGetCount)(CFTypeRef channel);
  CFTypeRef (*IOReportStateGetNameForIndex)(CFTypeRef channel, int32_t state);
  int64_t (*IOReportStateGetResidency)(CFTypeRef channel, int32_t state);

  uint32_t (*mach_task_self)();
  int (*sysctlbyname)(const char* name, void* value, size_t* size, void* new_value,
                      size_t new_size);
};

struct Libraries {
  std::string core_foundation =
      "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation";
  std::string iokit = "/System/Library/Frameworks/IOKit.framework/IOKit";
  std::string system = "/usr/lib/libSystem.B.dylib";
  std::string io_report = "/usr/lib/libIOReport.dylib";
};

// Fails with NotFound, naming the library or the function that is missing.
absl::StatusOr<Api> LoadApi(const Libraries& libraries);

}  // namespace gpukit::darwin

#endif  // GPUKIT_HAL_DARWIN_API_H_

#include "hal/darwin/api.h"

#include "absl/status/status.h"
#include "platform/dynamic_library.h"

namespace gpukit::darwin {

absl::StatusOr<Api> LoadApi(const Libraries& libraries) {
  using Library = absl::StatusOr<DynamicLibrary>;
  const Library core_foundation = DynamicLibrary::Open(libraries.core_foundation);
  const Library iokit = DynamicLibrary::Open(libraries.iokit);
  const Library system = DynamicLibrary::Open(libraries.system);

  absl::Status status;
  const auto find = [&status](const Library& library, const char* name, auto& function) {
    status.Update(library.status());
    if (library.ok() && !library->Find(name, function)) {
      status.Update(absl::NotFoundError(std::string("the system's libraries lack ") + name));
    }
  };
  Api api = {};
  find(core_foundation, "CFRelease", api.CFRelease);
  find(core_foundation, "CFGetTypeID", api.CFGetTypeID);
  find(core_foundation, "CFArrayGetTypeID", api.CFArrayGetTypeID);
  find(core_foundation, "CFArrayGetCount", api.CFArrayGetCount);
  find(core_foundation, "CFArrayGetValueAtIndex", api.CFArrayGetValueAtIndex);
  find(core_foundation, "CFBooleanGetTypeID", api.CFBooleanGetTypeID);
  find(core_foundation, "CFDataGetTypeID", api.CFDataGetTypeID);
  find(core_foundation, "CFDictionaryGetTypeID", api.CFDictionaryGetTypeID);
  find(core_foundation, "CFNumberGetTypeID", api.CFNumberGetTypeID);
  find(core_foundation, "CFStringGetTypeID", api.CFStringGetTypeID);
  find(core_foundation, "CFBooleanGetValue", api.CFBooleanGetValue);
  find(core_foundation, "CFDataGetBytePtr", api.CFDataGetBytePtr);
  find(core_foundation, "CFDataGetLength", api.CFDataGetLength);
  find(core_foundation, "CFDictionaryGetValue", api.CFDictionaryGetValue);
  find(core_foundation, "CFNumberGetValue", api.CFNumberGetValue);
  find(core_foundation, "CFStringCreateWithCString", api.CFStringCreateWithCString);
  find(core_foundation, "CFStringGetCString", api.CFStringGetCString);
  find(iokit, "IOServiceMatching", api.IOServiceMatching);
  find(iokit, "IOServiceGetMatchingServices", api.IOServiceGetMatchingServices);
  find(iokit, "IOIteratorNext", api.IOIteratorNext);
  find(iokit, "IOObjectGetClass", api.IOObjectGetClass);
  find(iokit, "IOObjectRelease", api.IOObjectRelease);
  find(iokit, "IORegistryEntryCreateCFProperties", api.IORegistryEntryCreateCFProperties);
  find(iokit, "IORegistryEntryGetParentEntry", api.IORegistryEntryGetParentEntry);
  find(iokit, "IORegistryEntryGetRegistryEntryID", api.IORegistryEntryGetRegistryEntryID);
  find(iokit, "IORegistryEntryGetChildIterator", api.IORegistryEntryGetChildIterator);
  find(iokit, "IORegistryEntryGetName", api.IORegistryEntryGetName);
  find(iokit, "IOServiceOpen", api.IOServiceOpen);
  find(iokit, "IOServiceClose", api.IOServiceClose);
  find(iokit, "IOConnectCallStructMethod", api.IOConnectCallStructMethod);
  find(system, "mach_task_self", api.mach_task_self);
  find(system, "sysctlbyname", api.sysctlbyname);
  if (!status.ok()) return status;

  const Library io_report = DynamicLibrary::Open(libraries.io_report);
  find(io_report, "IOReportCopyChannelsInGroup", api.IOReportCopyChannelsInGroup);
  find(io_report, "IOReportCreateSubscription", api.IOReportCreateSubscription);
  find(io_report, "IOReportCreateSamples", api.IOReportCreateSamples);
  find(io_report, "IOReportChannelGetChannelName", api.IOReportChannelGetChannelName);
  find(io_report, "IOReportChannelGetUnitLabel", api.IOReportChannelGetUnitLabel);
  find(io_report, "IOReportSimpleGetIntegerValue", api.IOReportSimpleGetIntegerValue);
  find(io_report, "IOReportStateGetCount", api.IOReportStateGetCount);
  find(io_report, "IOReportStateGetNameForIndex", api.IOReportStateGetNameForIndex);
  find(io_report, "IOReportStateGetResidency", api.IOReportStateGetResidency);
  api.has_io_report = status.ok();
  return api;
}

}  // namespace gpukit::darwin

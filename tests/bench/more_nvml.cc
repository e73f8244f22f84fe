// What gpustat and nvitop need of NVML beyond the fake's functions, which are those that gpukit
// calls.

extern "C" int nvmlInit_v2();  // NOLINT(readability-identifier-naming)

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" int nvmlInitWithFlags(unsigned /*flags*/) {
  static const int result = nvmlInit_v2();
  return result;
}

extern "C" int nvmlDeviceGetEnforcedPowerLimit(void* device, unsigned* milliwatts);

extern "C" int nvmlDeviceGetPowerManagementLimit(void* device, unsigned* milliwatts) {
  return nvmlDeviceGetEnforcedPowerLimit(device, milliwatts);
}

// gpustat asks once for each GPU, in order.
extern "C" int nvmlDeviceGetIndex(void* /*device*/, unsigned* index) {
  static unsigned next = 0;
  *index = next++;
  return 0;
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop

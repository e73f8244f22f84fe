// What `gpukit vmm` tells the helper that it preloads into QEMU.

#ifndef GPUKIT_GUEST_VMM_SETTING_H_
#define GPUKIT_GUEST_VMM_SETTING_H_

#include <sys/un.h>

#include <cstdint>

#include "broker/wire/protocol.h"

namespace gpukit::vmm {

// Holds the number of a descriptor, whose file is a Setting.
inline constexpr char kSettingVariable[] = "GPUKIT_VMM_SETTING";

// The helper finds the window in QEMU's memory by this name.
inline constexpr char kWindowName[] = "gpukit-window";

struct Setting {
  sockaddr_un broker;
  gpukit_attach attach;
  int ram;
  int process;  // QEMU's children inherit the variables, and must do nothing.
};

}  // namespace gpukit::vmm

#endif  // GPUKIT_GUEST_VMM_SETTING_H_

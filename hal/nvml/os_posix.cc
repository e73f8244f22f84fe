#include "hal/nvml/os.h"

namespace gpukit::nvml {

// The name without a version is often missing, or is the CUDA toolkit's stub.
const char kLibraryName[] = "libnvidia-ml.so.1";

const char kHowToInstall[] =
    "install the NVML of your NVIDIA driver (Debian: sudo apt install libnvidia-ml1; Ubuntu: sudo "
    "ubuntu-drivers install); start a container with --gpus all";
const char kHowToLoadDriver[] = "sudo modprobe nvidia";
const char kHowToGainAccess[] =
    "join the group that owns /dev/nvidia* (often: sudo usermod -aG video $USER); start a "
    "container with --gpus all";
const char kHowToDebug[] = "see what the driver says: sudo dmesg | grep NVRM";

}  // namespace gpukit::nvml

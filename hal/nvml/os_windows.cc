#include "hal/nvml/os.h"

namespace gpukit::nvml {

const char kLibraryName[] = "nvml.dll";

const char kHowToInstall[] = "install NVIDIA's current driver, which puts nvml.dll into System32";
const char kHowToLoadDriver[] = "enable the GPU in Device Manager, or reinstall NVIDIA's driver";
const char kHowToGainAccess[] = "run gpukit as an administrator";
const char kHowToDebug[] = "look for events from nvlddmkm in the System log of Event Viewer";

}  // namespace gpukit::nvml

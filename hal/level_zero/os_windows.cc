#include "hal/level_zero/os.h"

namespace gpukit::level_zero {

std::vector<std::string> LoaderNames() { return {"ze_loader.dll"}; }

const char kHowToInstall[] = "install Intel's current graphics driver, which includes Level Zero";
const char kHowToGainAccess[] = "run gpukit as an administrator";

}  // namespace gpukit::level_zero

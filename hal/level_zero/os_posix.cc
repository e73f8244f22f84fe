#include "hal/level_zero/os.h"

namespace gpukit::level_zero {

std::vector<std::string> LoaderNames() { return {"libze_loader.so.1", "libze_loader.so"}; }

const char kHowToInstall[] =
    "install the loader and Intel's driver (Debian, Ubuntu: sudo apt install libze1 "
    "libze-intel-gpu1), and join the group that owns /dev/dri/renderD*";
const char kHowToGainAccess[] =
    "run gpukit as root, or for engines and memory: sudo setcap cap_perfmon=ep \"$(command -v "
    "gpukit)\"";

}  // namespace gpukit::level_zero

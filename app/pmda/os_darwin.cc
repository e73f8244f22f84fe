#include "app/pmda/os.h"

namespace gpukit::pmda {

const char* const kLibraryName = "libpcp_pmda.3.dylib";
const bool kDarwinNamesByDefault = true;

}  // namespace gpukit::pmda

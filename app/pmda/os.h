// How PCP differs from one OS to the next.

#ifndef GPUKIT_APP_PMDA_OS_H_
#define GPUKIT_APP_PMDA_OS_H_

namespace gpukit::pmda {

extern const char* const kLibraryName;
extern const bool kDarwinNamesByDefault;

}  // namespace gpukit::pmda

#endif  // GPUKIT_APP_PMDA_OS_H_

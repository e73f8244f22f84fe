#ifndef GPUKIT_HAL_WINDOWS_NATIVE_WIDE_H_
#define GPUKIT_HAL_WINDOWS_NATIVE_WIDE_H_

#include <string>
#include <string_view>

namespace gpukit::windows::native {

// Between UTF-8 and UTF-16. What is invalid becomes U+FFFD.
std::wstring Widen(std::string_view text);
std::string Narrow(std::wstring_view text);

}  // namespace gpukit::windows::native

#endif  // GPUKIT_HAL_WINDOWS_NATIVE_WIDE_H_

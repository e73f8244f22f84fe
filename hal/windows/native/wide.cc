#include "hal/windows/native/wide.h"

#include <windows.h>

namespace gpukit::windows::native {

std::wstring Widen(std::string_view text) {
  const auto size = static_cast<int>(text.size());
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

std::string Narrow(std::wstring_view text) {
  constexpr int kMostBytesPerUnit = 3;
  const auto size = static_cast<int>(text.size());
  std::string narrow(text.size() * kMostBytesPerUnit, '\0');
  narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(),
                                    size * kMostBytesPerUnit, nullptr, nullptr));
  return narrow;
}

}  // namespace gpukit::windows::native

#pragma once

#ifdef __MINGW32__
#include <cxxabi.h>

extern "C" void* __dso_handle;
#endif

namespace hooke {

/// This thread's own `T`, one for each `Tag`. Use it for a `thread_local` that has a destructor: MinGW's GCC frees such
/// a variable before it destroys it (GCC bug 80816).
template <class T, class Tag>
T& per_thread() {
#ifdef __MINGW32__
  thread_local T* own = nullptr;
  if (own == nullptr)
    abi::__cxa_thread_atexit([](void* made) { delete static_cast<T*>(made); }, own = new T, &__dso_handle);
  return *own;
#else
  thread_local T own;
  return own;
#endif
}

}  // namespace hooke

// A library that is loaded when it is first needed. Linking one, and all that it needs in turn,
// would add milliseconds to the start of every command.
#pragma once

#include <dlfcn.h>

namespace tandem {

// A struct derives from this, and lists its functions with TANDEM_LOADED_FUNCTION.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* file) : handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {}

  // Whether every function was found.
  bool is_whole() const { return is_whole_; }

 protected:
  void* Find(const char* name) {
    void* function = handle_ == nullptr ? nullptr : dlsym(handle_, name);
    is_whole_ = is_whole_ && function != nullptr;
    return function;
  }

 private:
  void* handle_;
  bool is_whole_ = true;
};

}  // namespace tandem

// Declares the member `name`, which points to the library's function PREFIX_NAME.
#define TANDEM_LOADED_FUNCTION(prefix, name) \
  decltype(&prefix##_##name) name =          \
      reinterpret_cast<decltype(&prefix##_##name)>(Find(#prefix "_" #name))

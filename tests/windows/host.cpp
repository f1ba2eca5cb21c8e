// A small FMI host: host LIBRARY RESOURCES_URI GUID REFERENCE UNTIL STATE_FILE
// It goes on from the state in that file if there is one, prints the variable at UNTIL, and leaves the state there.
// It has no manifest, so its code page is not UTF-8; and it steps on a thread that ends before the library is freed.

#include <windows.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>

namespace {

HMODULE library = nullptr;

template <class Result = int, class... Arguments>
Result call(const char* name, Arguments... arguments) {
  void* function = reinterpret_cast<void*>(GetProcAddress(library, name));
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

template <class... Arguments>
void require(const char* name, Arguments... arguments) {
  if (call(name, arguments...) > 1) ExitProcess(1);
}

void print(void* /*environment*/, const char* /*instance*/, int /*status*/, const char* /*category*/,
           const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  std::vfprintf(stderr, format, values);
  va_end(values);
  std::fflush(stderr);
}

void run(void* unit, unsigned reference, double until, const std::filesystem::path& file) {
  void* state = nullptr;
  std::ifstream kept(file, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(kept), {});
  if (kept.is_open()) {
    require("fmi2DeSerializeFMUstate", unit, bytes.data(), bytes.size(), &state);
    require("fmi2SetFMUstate", unit, state);
  } else {
    require("fmi2SetupExperiment", unit, 0, 0.0, 0.0, 0, 0.0);
    require("fmi2EnterInitializationMode", unit);
    require("fmi2ExitInitializationMode", unit);
  }
  double time = 0, value = 0;
  require("fmi2GetRealStatus", unit, 2, &time);
  require("fmi2DoStep", unit, time, until - time, 1);
  require("fmi2GetReal", unit, &reference, std::size_t{1}, &value);
  std::printf("%.17g\n", value);

  std::size_t size = 0;
  require("fmi2GetFMUstate", unit, &state);
  require("fmi2SerializedFMUstateSize", unit, state, &size);
  bytes.resize(size);
  require("fmi2SerializeFMUstate", unit, state, bytes.data(), size);
  require("fmi2FreeFMUstate", unit, &state);
  std::ofstream(file, std::ios::binary) << bytes;
}

}  // namespace

int wmain(int count, wchar_t** words) {
  library = count == 7 ? LoadLibraryW(words[1]) : nullptr;
  if (library == nullptr) return 2;
  const std::string location = std::filesystem::path(words[2]).string(),
                    guid = std::filesystem::path(words[3]).string();
  const std::array<void*, 5> callbacks = {reinterpret_cast<void*>(print)};
  void* unit = call<void*>("fmi2Instantiate", "unit", 1, guid.c_str(), location.c_str(), callbacks.data(), 0, 0);
  if (unit == nullptr) return 1;
  std::thread(run, unit, std::stoul(words[4]), std::stod(words[5]), words[6]).join();
  call<void>("fmi2FreeInstance", unit);
  return FreeLibrary(library) ? 0 : 2;
}

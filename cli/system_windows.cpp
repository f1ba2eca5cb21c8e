// hooke.manifest makes UTF-8 the program's code page, so its arguments and Windows' narrow functions are in that.

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "hooke/error.hpp"
#include "system.hpp"

namespace hooke::cli {
namespace {

namespace fs = std::filesystem;

constexpr DWORD longest_text = 1 << 15;

struct Closer {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, Closer>;

HANDLE handle_of(std::FILE* stream) { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))); }

/// As one word of a command line, by the rules of Microsoft's C library.
std::string as_word(const std::string& text) {
  std::string word = "\"";
  std::size_t slashes = 0;
  for (const char letter : text) {
    if (letter == '"') word.append(slashes + 1, '\\');
    slashes = letter == '\\' ? slashes + 1 : 0;
    word += letter;
  }
  return word.append(slashes, '\\') + '"';
}

bool shell_open(const std::string& file, const char* parameters) {
  SHELLEXECUTEINFOA request{};
  request.cbSize = sizeof(request);
  request.fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI;
  request.lpFile = file.c_str();
  request.lpParameters = parameters;
  request.nShow = SW_SHOWNORMAL;
  return ShellExecuteExA(&request);
}

/// A file with this content, which goes when it is closed; null if there is no room for one.
Handle temporary_file(const std::string& content, SECURITY_ATTRIBUTES& security) {
  std::array<wchar_t, MAX_PATH + 1> folder{}, name{};
  if (GetTempPathW(MAX_PATH, folder.data()) == 0 || GetTempFileNameW(folder.data(), L"hke", 0, name.data()) == 0)
    return nullptr;
  Handle file(CreateFileW(name.data(), GENERIC_READ | GENERIC_WRITE, 0, &security, OPEN_EXISTING,
                          FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  DWORD written = 0;
  if (!WriteFile(file.get(), content.data(), static_cast<DWORD>(content.size()), &written, nullptr)) return nullptr;
  SetFilePointer(file.get(), 0, nullptr, FILE_BEGIN);
  return file;
}

}  // namespace

void prepare_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // The console is the shell's too, and gets its settings back.
  static const UINT code_page = GetConsoleOutputCP();
  static DWORD mode = 0;
  SetConsoleOutputCP(CP_UTF8);
  if (GetConsoleMode(handle_of(stderr), &mode))
    SetConsoleMode(handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  std::atexit([] {
    SetConsoleOutputCP(code_page);
    SetConsoleMode(handle_of(stderr), mode);
  });
}

void on_interrupt(void (*handler)()) {
  static void (*const kept)() = handler;
  SetConsoleCtrlHandler(
      [](DWORD event) -> BOOL {
        kept();
        // When the window closes, the program lasts only as long as this does, and five seconds at most.
        if (event == CTRL_CLOSE_EVENT) Sleep(INFINITE);
        return TRUE;
      },
      TRUE);
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode);  // `isatty` would count NUL
}

fs::path standard_input_path() {
  std::wstring name(longest_text, 0);
  if (GetFileType(handle_of(stdin)) != FILE_TYPE_DISK) return {};
  name.resize(GetFinalPathNameByHandleW(handle_of(stdin), name.data(), longest_text, 0));
  if (name.starts_with(LR"(\\?\UNC\)")) return L"\\" + name.substr(7);
  return name.starts_with(LR"(\\?\)") ? name.substr(4) : name;
}

std::vector<fs::path> files_matching(const std::string& argument) {
  const fs::path pattern = argument;
  if (pattern.filename().string().find_first_of("*?") == std::string::npos) return {pattern};
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW(pattern.c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return {pattern};
  std::vector<fs::path> files;
  do {
    if (found.cFileName[0] != L'.') files.push_back(fs::path(pattern).replace_filename(found.cFileName));
  } while (FindNextFileW(search, &found));
  FindClose(search);
  std::ranges::sort(files);
  return files.empty() ? std::vector{pattern} : files;
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path user_cache() { return setting("LOCALAPPDATA"); }

bool launch(const std::string& program, const fs::path& file) {
  return shell_open(program, as_word(file.string()).c_str());
}

bool launch_on_desktop(const fs::path& file) { return shell_open(file.string(), nullptr); }

const char* const python_command = "python";

struct Child::Process {
  Handle handle, output;
};

Child::Child(std::vector<std::string> words, const std::string& input) : process_(std::make_unique<Process>()) {
  SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
  const Handle file = temporary_file(input, inherited);
  HANDLE reading = nullptr, writing = nullptr;
  if (!file || !CreatePipe(&reading, &writing, &inherited, 1 << 20))
    throw OutputError("cannot write a temporary file. Make room in the folder that TEMP names.");
  process_->output.reset(reading);
  const Handle its_output(writing);
  SetHandleInformation(reading, HANDLE_FLAG_INHERIT, 0);

  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + as_word(word);
  STARTUPINFOA start{};
  start.cb = sizeof(start);
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdInput = file.get();
  start.hStdOutput = writing;
  start.hStdError = handle_of(stderr);
  // Or a program in the working folder would go before that on the PATH.
  SetEnvironmentVariableA("NoDefaultCurrentDirectoryInExePath", "1");
  PROCESS_INFORMATION made{};
  if (!CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &made)) return;
  CloseHandle(made.hThread);
  process_->handle.reset(made.hProcess);
}

Child::~Child() { end(); }

std::optional<std::string> Child::read(std::chrono::milliseconds patience) {
  DWORD count = 0;
  if (!PeekNamedPipe(process_->output.get(), nullptr, 0, nullptr, &count, nullptr)) return std::nullopt;
  std::string block(count, '\0');
  // There is no waiting on such a pipe with a time limit.
  if (count == 0) WaitForSingleObject(process_->handle.get(), static_cast<DWORD>(patience.count()));
  if (count > 0 && !ReadFile(process_->output.get(), block.data(), count, &count, nullptr)) return std::nullopt;
  return block.substr(0, count);
}

int Child::end() {
  if (!process_->handle) return not_found;
  DWORD status = 0;
  TerminateProcess(process_->handle.get(), 0);
  WaitForSingleObject(process_->handle.get(), INFINITE);
  GetExitCodeProcess(process_->handle.get(), &status);
  return static_cast<int>(status);
}

}  // namespace hooke::cli

// Stands in for a browser, or for Python. It writes its arguments and its input to the file `given`, each ended by a
// zero, and then the file `reply` to its output. Without that file it ends at once, and with an empty one never.

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <filesystem>
#include <fstream>
#include <iostream>

int wmain(int count, wchar_t** words) {
  for (const int stream : {0, 1}) _setmode(stream, _O_BINARY);
  std::ifstream reply("reply", std::ios::binary);
  std::ofstream given("giving", std::ios::binary);
  for (int i = 1; i < count; ++i) given << std::filesystem::path(words[i]).string() << '\0';
  if (reply) given << std::cin.rdbuf();
  given.close();
  std::filesystem::rename("giving", "given");
  if (reply && !(std::cout << reply.rdbuf())) Sleep(INFINITE);
  return 0;
}

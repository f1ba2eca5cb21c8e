#include "io/fmu/zip.hpp"

#include "base/crc32.hpp"
#include "hooke/error.hpp"

namespace hooke {
namespace {

void put(std::string& out, std::size_t number, unsigned bytes) {
  for (unsigned byte = 0; byte < bytes; ++byte) out += static_cast<char>(number >> (8 * byte) & 0xFFU);
}

/// FMI asks for the deflate method, whose blocks need not be compressed.
std::string deflated(std::string_view bytes) {
  std::string out;
  do {
    const std::string_view block = bytes.substr(0, 0xFFFF);
    bytes.remove_prefix(block.size());
    put(out, bytes.empty() ? 1 : 0, 1);
    put(out, block.size(), 2);
    put(out, ~block.size(), 2);
    out += block;
  } while (!bytes.empty());
  return out;
}

}  // namespace

std::string zip(const std::vector<ZipEntry>& entries) {
  constexpr std::size_t version = 20, deflate = 8, first_of_1980 = 0x21'0000;
  std::string archive, directory;
  for (const auto& [name, content] : entries) {
    const std::string data = deflated(content);
    std::string header;
    put(header, version, 2);
    put(header, 0, 2);  // flags
    put(header, deflate, 2);
    put(header, first_of_1980, 4);
    put(header, crc32_of(content), 4);
    put(header, data.size(), 4);
    put(header, content.size(), 4);
    put(header, name.size(), 2);
    put(header, 0, 2);  // no extra field

    directory += "PK\1\2";
    put(directory, version, 2);
    directory.append(header).append(10, '\0');  // no comment, disk or attributes
    put(directory, archive.size(), 4);
    directory += name;
    archive.append("PK\3\4").append(header).append(name).append(data);
  }
  const std::size_t start = archive.size();
  if (start > 0xFFFF'0000U || entries.size() > 0xFFFFU)
    throw OutputError("the archive would be over 4 GiB or 65535 files. Make the scene's files smaller.");
  archive.append(directory).append("PK\5\6").append(4, '\0');
  put(archive, entries.size(), 2);
  put(archive, entries.size(), 2);
  put(archive, directory.size(), 4);
  put(archive, start, 4);
  put(archive, 0, 2);  // no comment
  return archive;
}

}  // namespace hooke

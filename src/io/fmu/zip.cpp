#include "io/fmu/zip.hpp"

#include <minizip/zip.h>

#include <sstream>

#include "hooke/error.hpp"

namespace hooke {
namespace {

std::ostream& stream_at(void* address) { return *static_cast<std::ostream*>(address); }

/// Has minizip write to a stream.
zlib_filefunc_def writer_to(std::ostream& stream) {
  return {.zopen_file = [](void* opaque, const char* /*name*/, int /*mode*/) { return opaque; },
          .zread_file = nullptr,
          .zwrite_file =
              [](void* opaque, void* /*file*/, const void* bytes, uLong size) {
                return stream_at(opaque).write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size))
                           ? size
                           : 0;
              },
          .ztell_file = [](void* opaque, void* /*file*/) { return static_cast<long>(stream_at(opaque).tellp()); },
          .zseek_file =
              [](void* opaque, void* /*file*/, uLong offset, int /*origin*/) {
                return stream_at(opaque).seekp(static_cast<std::streamoff>(offset)) ? 0L : -1L;
              },
          .zclose_file = [](void* /*opaque*/, void* /*file*/) { return 0; },
          .zerror_file = [](void* /*opaque*/, void* /*file*/) { return 0; },
          .opaque = &stream};
}

}  // namespace

std::string zip(const std::vector<ZipEntry>& entries) {
  std::ostringstream stream;
  zlib_filefunc_def writer = writer_to(stream);
  zipFile archive = zipOpen2("", APPEND_STATUS_CREATE, nullptr, &writer);
  zip_fileinfo first_of_1980{};
  first_of_1980.dosDate = 0x21'0000;
  bool is_sound = archive != nullptr;
  for (const auto& [name, content] : entries)
    is_sound = is_sound &&
               zipOpenNewFileInZip(archive, name.c_str(), &first_of_1980, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                                   Z_DEFAULT_COMPRESSION) == ZIP_OK &&
               zipWriteInFileInZip(archive, content.data(), static_cast<unsigned>(content.size())) == ZIP_OK;
  if (zipClose(archive, nullptr) != ZIP_OK || !is_sound)
    throw OutputError("the archive could not be made. Make the scene's files smaller.");
  return std::move(stream).str();
}

}  // namespace hooke

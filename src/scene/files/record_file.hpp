#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "scene/files/table_file.hpp"

namespace hooke {

/// A ground motion in PEER's .AT2, .VT2 or .DT2 format, in the file's units. The heading of its values is named
/// "acceleration", "velocity" or "displacement". Throws `InputError`.
TablePoints read_peer(std::string_view text, const std::string& file);

/// What the lines above the values say that they are; failing that, what the file's extension does.
AxisSource peer_quantity(std::string_view text, const std::string& file);

bool is_esm(std::string_view text);
/// The same as `read_peer` for the ASCII format of the Engineering Strong-Motion database and ITACA (DYNA 1.x).
TablePoints read_esm(std::string_view text, const std::string& file);

/// These throw an `InputError` that names the format, if it is that of another agency's ground motions.
void refuse_binary_record(const std::filesystem::path& path);
void refuse_foreign_record(std::string_view text, const std::string& file);

}  // namespace hooke

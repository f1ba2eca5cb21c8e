#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// A target reads whatever it is given, and may throw only `InputError`. To add one, write it, declare it here,
// list it in main.cpp, and put some sound inputs in seeds/NAME.

namespace hooke::fuzz {

void scene(std::string_view input);
void expression(std::string_view input);
void unit(std::string_view input);
void table(std::string_view input);
void jbeam(std::string_view input);
void surface(std::string_view input);
void urdf(std::string_view input);
void checkpoint(std::string_view input);
void snapshot(std::string_view input);

/// Writes a file in this process's own folder.
std::filesystem::path saved(const std::string& name, std::string_view bytes);

/// Ends the run with a finding unless the claim holds.
void require(bool holds, const char* claim);

/// The JSON with one value replaced, added or removed; empty if it is not JSON. Changing bytes mostly breaks the
/// syntax.
std::string mutated_json(std::string_view json, unsigned seed);

}  // namespace hooke::fuzz

#pragma once

#include <string>
#include <string_view>

#include "unit.hpp"

namespace hooke::fmu {

/// A saved state as bytes that any instance of the unit takes, on any system.
std::string serialised(const Unit::Saved& saved, const Resources& resources);
/// Throws if the bytes are damaged, or are another unit's.
Unit::Saved deserialised(std::string_view bytes, const Resources& resources);

}  // namespace hooke::fmu

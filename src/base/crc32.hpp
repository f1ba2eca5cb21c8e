#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace hooke {

/// The checksum of zip and zlib. `before` is that of the bytes that came first.
inline std::uint32_t crc32_of(std::string_view bytes, std::uint32_t before = 0) {
  static constexpr auto table = [] {
    std::array<std::uint32_t, 256> remainders{};
    for (std::uint32_t byte = 0; byte < remainders.size(); ++byte) {
      std::uint32_t& remainder = remainders[byte] = byte;
      for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1U ^ (remainder & 1U) * 0xEDB88320U;
    }
    return remainders;
  }();
  std::uint32_t crc = ~before;
  for (const char byte : bytes) crc = crc >> 8U ^ table[(crc ^ static_cast<unsigned char>(byte)) & 0xFFU];
  return ~crc;
}

}  // namespace hooke

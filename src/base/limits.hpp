#pragma once

#include <cstddef>
#include <cstdint>

// The limits on input, as docs/limits.md states them.

namespace hooke::limits {

inline constexpr std::size_t file_bytes = std::size_t{512} << 20U;
inline constexpr std::size_t json_depth = 100;
inline constexpr std::size_t json_values = 50'000'000;
inline constexpr std::size_t cells_in_a_row = 100'000;
inline constexpr std::size_t xml_bytes = std::size_t{32} << 20U;
inline constexpr int xml_depth = 100;

inline constexpr std::size_t expression_length = 100'000;
inline constexpr int expression_depth = 200;
inline constexpr int parameter_depth = 200;
inline constexpr std::size_t states = 200;
inline constexpr std::size_t changes = 10'000;
inline constexpr std::size_t polygon_corners = 10'000;
inline constexpr std::size_t hull_corners = 500;  ///< a hull that has more is simplified
inline constexpr std::size_t robot_links = 10'000, shapes_in_a_body = 1000, mesh_triangles = 600'000;

// What all of a scene's generators make together.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
// A fuzzer would spend its time on scenes that are merely large.
inline constexpr double coordinates = 300, links = 300, intricate_links = 100;
#else
inline constexpr double coordinates = 1e8, links = 2e8;
inline constexpr double intricate_links = 1e7;  ///< those that are not plain springs take ten times the memory
#endif

inline constexpr double rows = 1e10, fixed_steps = 1e12;
inline constexpr int listed_values = 1'000'000;  ///< periods, frequencies, or a swept parameter's values
inline constexpr std::int64_t sweep_runs = 1'000'000'000;
inline constexpr int modes = 500;

/// The problems of a scene that come with a suggestion, each of which takes a search of every name.
inline constexpr std::size_t suggestions = 100;

}  // namespace hooke::limits

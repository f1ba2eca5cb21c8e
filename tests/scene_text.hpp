#pragma once

// Short ways to write the scenes that many tests vary, and to read their messages.

#include <gtest/gtest.h>

#include <initializer_list>
#include <numbers>
#include <string>
#include <string_view>

#include "run_scene.hpp"

namespace hooke::scene_text {

inline constexpr double pi = std::numbers::pi;

/// `more` is further keys of the top level.
inline std::string scene_of(int dimensions, const std::string& parts, const std::string& more = "") {
  return R"({"hooke": 1, "dimensions": )" + std::to_string(dimensions) + R"(, "parts": [)" + parts + "], " + more + "}";
}

/// On a line: the particle `m`, of 1 kg at x = 1, on the spring `s` from the origin, which has these `fields`.
inline std::string sprung_mass(const std::string& fields, double velocity = 1, const std::string& more = "",
                               const std::string& more_parts = "") {
  return scene_of(1,
                  R"({"type": "particle", "id": "m", "mass": 1, "position": [1], "velocity": [)" +
                      std::to_string(velocity) + R"(]}, {"type": "spring", "id": "s", "a": [0], "b": "m", )" + fields +
                      "}, " + more_parts,
                  more);
}

/// Runs with error control tight enough to compare with a closed form to 1e-8.
inline Results run_closely(std::string_view json, double until, std::vector<std::string> record) {
  return run_scene(
      json, {.until = until, .sample = until / 100, .tolerance = 1e-11, .record = std::move(record), .peaks = true});
}

inline testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string_view> phrases) {
  for (const std::string_view phrase : phrases)
    if (text.find(phrase) == std::string::npos)
      return testing::AssertionFailure() << "'" << phrase << "' is not in '" << text << "'";
  return testing::AssertionSuccess();
}

inline testing::AssertionResult are_near(const std::vector<double>& values, const std::vector<double>& expected,
                                         double allowed) {
  if (std::equal(values.begin(), values.end(), expected.begin(), expected.end(),
                 [&](double value, double wanted) { return std::abs(value - wanted) <= allowed; }))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(values) << " is not "
                                     << testing::PrintToString(expected);
}

}  // namespace hooke::scene_text

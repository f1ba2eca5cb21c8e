#include <gtest/gtest.h>

#include "run_scene.hpp"

namespace hooke {
namespace {

// A fluid damper's slope is infinite at rest. The explicit method uses no slopes, so it is the reference.
TEST(SingularLaw, RadauLeavesRestAsTheExplicitMethodDoes) {
  for (const std::string exponent : {"0.3", "0.5"}) {
    const std::string scene = R"x({"hooke": 1, "dimensions": 1, "run": {"until": 2}, "parts": [
      {"type": "particle", "id": "m", "mass": 1, "position": [1]},
      {"type": "force", "on": "m", "force": ["3*sin(4*t)"]},
      {"type": "spring", "a": [0], "b": "m", "law": "40*extension + sign(rate)*abs(rate)^)x" +
                              exponent + R"("}]})";
    const double reference = run_scene(scene, {.tolerance = 1e-9, .method = "dop853"}).last("m.x");
    EXPECT_GT(reference, 1.1);
    EXPECT_NEAR(run_scene(scene, {.method = "radau"}).last("m.x"), reference, 1e-5) << exponent;
  }
}

}  // namespace
}  // namespace hooke

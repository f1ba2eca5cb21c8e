// Seeded machines that are tossed onto a floor, under changes that should not matter.

#include "base/format.hpp"
#include "random_cases.hpp"
#include "run_scene.hpp"

namespace hooke {
namespace {

/// A box, a disc and a particle, of which the last two are linked. Its numbers are drawn once.
class Toss {
 public:
  explicit Toss(Draw& draw) {
    for (double& number : numbers_) number = draw.between(0, 1);
  }

  /// `floor` is level at y = 0. Everything also moves at the parameter u, along x.
  [[nodiscard]] Results run(const std::string& floor, RunOptions options, double common = 0) const {
    const double* next = numbers_.data();
    const auto any = [&](double low, double high) { return std::lerp(low, high, *next++); };
    std::string parts = floor;
    for (int index = 0;
         const char* kind : {R"("type": "body", "angle": 0.4, "shape": {"box": [0.5, 0.2]})",
                             R"("type": "wheel", "radius": 0.15)", R"("type": "particle", "radius": 0.05)"}) {
      const std::array values = {any(0.5, 5), any(0.3, 0.6), any(-2, 2), any(0.1, 0.8), std::max(0.0, any(-0.3, 0.6))};
      parts +=
          formatted(R"(, {{{}, "id": "n{}", "solid": true, "mass": {}, "position": [{}, {}], "velocity": ["u + {}", 0],
        "contact": {{"friction": {}, "restitution": {}}}}})",
                    kind, index, values[0], 0.7 * index, values[1], values[2], values[3], values[4]);
      ++index;
    }
    parts += any(0, 1) < 0.5 ? R"(, {"type": "rod", "a": "n1", "b": "n2"})"
                             : R"(, {"type": "spring", "a": "n1", "b": "n2", "stiffness": 200, "damping": 1})";
    options.until = until;
    options.record = {"n0.x", "n1.x", "n2.x", "n0.y", "n1.y", "n2.y", "n0.angle", "n1.angle"};
    Results results = run_scene(
        formatted(R"({{"hooke": 2, "gravity": [0, -9.81], "parameters": {{"u": {}}}, "parts": [{}]}})", common, parts),
        options);
    for (int node = 0; node < 3; ++node) results.columns[node].back() -= common * until;
    return results;
  }

 private:
  static constexpr double until = 0.5;
  std::array<double, 16> numbers_{};
};

double difference(const Results& first, const Results& second) {
  double most = 0;
  for (const std::string& name : first.names) most = std::max(most, std::abs(first.last(name) - second.last(name)));
  return most;
}

const std::string ground = R"({"type": "ground", "points": [[-4, 0], [6, 0]]})";

struct ContactInvariance : testing::TestWithParam<const char*> {
  const RunOptions options{.method = GetParam()};
  const double allowed = options.method == "auto" ? 1e-4 : 1e-2;
};
INSTANTIATE_TEST_SUITE_P(, ContactInvariance, testing::Values("auto", "realtime", "verlet"),
                         [](const auto& run) { return run.param; });

TEST_P(ContactInvariance, CuttingTheFloorIntoFlushPieces) {
  for_random_cases(40, [&](Draw& draw) {
    const Toss toss(draw);
    std::string lines, slabs;
    for (double left = -4, right = 0; left < 6; left = right) {
      right = std::min(6.0, left + draw.between(0.1, 0.7));
      const char* comma = lines.empty() ? "" : ", ";
      lines += formatted(R"({}{{"type": "ground", "points": [[{}, 0], [{}, 0]]}})", comma, left, right);
      slabs += formatted(
          R"({}{{"type": "body", "mass": 1, "shape": {{"box": [{}, 1]}}, "position": [{}, -0.5], "solid": true, "lock": ["x", "y", "angle"]}})",
          comma, right - left, (left + right) / 2);
    }
    const Results whole = toss.run(ground, options);
    EXPECT_LT(difference(toss.run(lines, options), whole), allowed);
    EXPECT_LT(difference(toss.run(slabs, options), whole), allowed);
  });
}

TEST_P(ContactInvariance, AddingADistantPart) {
  for_random_cases(8, [&](Draw& draw) {
    const Toss toss(draw);
    const std::string far = formatted(
        R"(, {{"type": "particle", "id": "far", "mass": 1e5, "radius": 9, "position": [{0}, 50], "solid": true}},
      {{"type": "rod", "a": [{0}, 70], "b": "far"}})",
        draw.spread(1e3, 1e6));
    EXPECT_LT(difference(toss.run(ground + far, options), toss.run(ground, options)), allowed);
  });
}

TEST_P(ContactInvariance, ACommonVelocity) {
  const std::string belt = R"({"type": "anchor", "id": "a", "position": [-4, 0], "velocity": ["u", 0]},
    {"type": "anchor", "id": "b", "position": [6, 0], "velocity": ["u", 0]}, {"type": "spring", "a": "a", "b": "b", "stiffness": 1, "solid": true})";
  for_random_cases(8, [&](Draw& draw) {
    const Toss toss(draw);
    EXPECT_LT(difference(toss.run(belt, options, draw.spread(10, 8000)), toss.run(ground, options)), allowed);
  });
}

TEST(ContactConvergence, TheMethodsComeToOneAnswer) {
  for_random_cases(8, [](Draw& draw) {
    const Toss toss(draw);
    const Results exact = toss.run(ground, {.tolerance = 1e-9});
    for (const char* method : {"verlet", "realtime"}) {
      EXPECT_LT(difference(toss.run(ground, {.step = 1e-3, .method = method}), exact), 1e-2) << method;
      EXPECT_LT(difference(toss.run(ground, {.step = 1e-4, .method = method}), exact), 1e-3) << method;
    }
  });
}

}  // namespace
}  // namespace hooke

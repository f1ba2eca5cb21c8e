// Runs a spring and a rod pendulum through the public API, and checks them against closed forms.

#include <cmath>
#include <cstdio>
#include <exception>
#include <numbers>
#include <string>

#include "hooke/simulation.hpp"

namespace {

constexpr const char* spring = R"({"hooke": 1, "dimensions": 1, "parts": [
  {"type": "particle", "id": "m", "mass": 1, "position": [1.1]},
  {"type": "spring", "a": [0], "b": "m", "stiffness": "0.1 kN/m", "rest_length": 1}]})";

constexpr const char* pendulum = R"({"hooke": 1, "gravity": [0, -9.81], "parts": [
  {"type": "particle", "id": "m", "mass": 2, "position": [1, 0]},
  {"type": "rod", "id": "rod", "a": [0, 0], "b": "m"}]})";

class Checks {
 public:
  void expect(const std::string& what, double got, double wanted, double within) {
    const bool good = std::abs(got - wanted) <= within;
    ++(good ? passed_ : failed_);
    if (!good) std::printf("%s: got %.12g, expected %.12g\n", what.c_str(), got, wanted);
  }

  [[nodiscard]] int conclude() const {
    std::printf("%d passed, %d failed\n", passed_, failed_);
    return failed_ == 0 ? 0 : 1;
  }

 private:
  int passed_ = 0, failed_ = 0;
};

void check_spring(Checks& checks, const hooke::RunOptions& options) {
  hooke::Simulation simulation(hooke::Scene::parse(spring), options);
  simulation.advance_to(1);
  checks.expect("spring, " + *options.method, simulation.value("m.x"), 1 + 0.1 * std::cos(10.0), 1e-6);
}

/// Released level, it reaches the bottom after K(1/√2)·√(L/g), where the rod carries three times its weight.
void check_pendulum(Checks& checks, const hooke::RunOptions& options) {
  const double elliptic_integral = std::pow(std::tgamma(0.25), 2) / (4 * std::sqrt(std::numbers::pi));
  hooke::Simulation simulation(hooke::Scene::parse(pendulum), options);
  simulation.advance_to(elliptic_integral / std::sqrt(9.81));
  checks.expect("pendulum's position, " + *options.method, simulation.value("m.x"), 0, 1e-6);
  checks.expect("rod's force, " + *options.method, simulation.value("rod.force"), 3 * 2 * 9.81, 1e-4);
}

void check_refusal(Checks& checks) {
  bool refused = false;
  try {
    hooke::Scene::parse("{");
  } catch (const hooke::InputError&) {
    refused = true;
  }
  checks.expect("bad input throws", refused ? 1 : 0, 1, 0);
}

}  // namespace

int main() {
  try {
    Checks checks;
    for (const char* method : {"dop853", "radau"}) {
      check_spring(checks, {.tolerance = 1e-10, .method = method});
      check_pendulum(checks, {.tolerance = 1e-10, .method = method});
    }
    check_spring(checks, {.step = 1e-4, .method = "verlet"});
    check_refusal(checks);
    return checks.conclude();
  } catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
  }
}

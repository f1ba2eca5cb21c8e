#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "solve/integrators/tiled/tiled_verlet.hpp"

namespace hooke::tiled_test {

using Values = std::vector<double>;

/// Set by `for_each_instruction_set`.
inline std::string instruction_set;

/// A problem, its state and its surroundings, with a record of what each step reported.
struct Scene {
  explicit Scene(int dimension_count) : dimensions(dimension_count), gravity(dimension_count), wind(dimension_count) {}

  int dimensions;
  LinearLinks links;
  Values inverse_mass, drag, radius;
  std::vector<std::int32_t> outside;
  std::vector<TiledGround> grounds;
  Values gravity, wind;
  double sway = 0;  ///< by how much gravity, the wind and the outside nodes swing

  std::int64_t steps_taken = 0;
  Values position, velocity, acceleration, support, pressure;
  Values dissipation, impact_loss, outside_force;

  [[nodiscard]] int node_count() const { return static_cast<int>(inverse_mass.size()); }
  [[nodiscard]] std::size_t at(std::size_t node, int axis) const { return node * dimensions + axis; }

  /// The node starts with the acceleration of gravity.
  void add_node(const Values& place, const Values& speed, double mass, double size = 0) {
    position.insert(position.end(), place.begin(), place.end());
    velocity.insert(velocity.end(), speed.begin(), speed.end());
    acceleration.insert(acceleration.end(), gravity.begin(), gravity.end());
    support.resize(position.size());
    pressure.push_back(0);
    inverse_mass.push_back(1 / mass);
    drag.push_back(0);
    radius.push_back(size);
  }

  void add_link(int a, int b, double stiffness, double damping, double rest_length) {
    links.add(a, b, stiffness, damping, rest_length);
  }

  [[nodiscard]] double distance(int a, int b) const {
    double square = 0;
    for (int axis = 0; axis < dimensions; ++axis) square += std::pow(position[at(a, axis)] - position[at(b, axis)], 2);
    return std::sqrt(square);
  }

  [[nodiscard]] double energy() const {
    double sum = 0;
    for (int node = 0; node < node_count(); ++node) {
      for (int axis = 0; axis < dimensions; ++axis) {
        const std::size_t index = at(node, axis);
        sum += (velocity[index] * velocity[index] / 2 - gravity[axis] * position[index]) / inverse_mass[node];
      }
    }
    for (std::size_t link = 0; link < links.size(); ++link) {
      sum += links.stiffness[link] / 2 * std::pow(distance(links.a[link], links.b[link]) - links.rest_length(link), 2);
    }
    return sum;
  }

  [[nodiscard]] TiledProblem problem(int threads = 1) const {
    return {dimensions, &links, inverse_mass, outside, drag, radius, grounds, threads, instruction_set};
  }

  /// The outside nodes swing about their entries in `position`.
  void look_ahead(double step, const TiledSurroundings::Ahead& ahead) const {
    const double phase = 30 * step * static_cast<double>(steps_taken + 1);
    for (int axis = 0; axis < dimensions; ++axis) {
      ahead.gravity[axis] = gravity[axis] + sway * std::sin(phase);
      ahead.wind[axis] = wind[axis] + sway * std::cos(phase);
      for (std::size_t place = 0; place < outside.size(); ++place) {
        ahead.position[at(place, axis)] = position[at(outside[place], axis)] + sway * std::sin(phase);
        ahead.velocity[at(place, axis)] = 30 * sway * std::cos(phase);
      }
    }
  }

  void record(const TiledSurroundings::Outcome& outcome) {
    dissipation.push_back(outcome.dissipation);
    impact_loss.push_back(outcome.loss);
    outside_force.insert(outside_force.end(), outcome.force.begin(), outcome.force.end());
    ++steps_taken;
  }

  bool advance(TiledVerlet& verlet, std::int64_t steps, double step, bool is_as_left = false) {
    struct Surroundings : TiledSurroundings {
      Surroundings(Scene& owner, double length) : scene(owner), step(length) {}
      void begin_step(std::int64_t /*number*/, const Ahead& ahead) override { scene.look_ahead(step, ahead); }
      void end_step(std::int64_t /*number*/, const Outcome& outcome) override { scene.record(outcome); }
      Scene& scene;
      double step;
    } surroundings(*this, step);
    return verlet.advance({position, velocity, acceleration, support, pressure, is_as_left}, steps, step, surroundings);
  }

  void advance(std::int64_t steps, double step) {
    TiledVerlet verlet(problem());
    advance(verlet, steps, step);
  }
};

/// Nodes 0.1 m apart with the first axis fastest, linked along the edges and across the faces.
inline Scene lattice(const std::vector<int>& counts, double damping = 0.05) {
  Scene scene(static_cast<int>(counts.size()));
  scene.gravity.back() = -9.81;
  std::vector<int> strides{1};
  for (const int count : counts) strides.push_back(strides.back() * count);
  for (int node = 0; node < strides.back(); ++node) {
    const auto index = [&](int axis) { return node / strides[axis] % counts[axis]; };
    Values place(counts.size());
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      place[axis] = 0.1 * index(axis);
      if (index(axis) + 1 == counts[axis]) continue;
      scene.add_link(node, node + strides[axis], 1000, damping, 0.1);
      for (int lower = 0; lower < axis; ++lower) {
        for (const int side : {-1, 1}) {
          if (index(lower) + side < 0 || index(lower) + side == counts[lower]) continue;
          scene.add_link(node, node + strides[axis] + side * strides[lower], 700, damping, 0.1 * std::sqrt(2.0));
        }
      }
    }
    scene.add_node(place, Values(counts.size()), 0.01);
  }
  return scene;
}

/// Calls `check` once for each instruction set that is compiled in and that this processor has.
template <class Check>
void for_each_instruction_set(const Check& check) {
  for (const std::string& name : TiledVerlet::instruction_sets()) {
    SCOPED_TRACE(instruction_set = name);
    check();
  }
  instruction_set.clear();
}

}  // namespace hooke::tiled_test

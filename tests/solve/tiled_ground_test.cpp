#include <gtest/gtest.h>

#include <numeric>

#include "tiled_test_scene.hpp"

namespace hooke::tiled_test {
namespace {

constexpr double g = 9.81, mass = 2, radius = 0.1;

double sum(const Values& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

Scene under_gravity(int dimensions) {
  Scene scene(dimensions);
  scene.gravity.back() = -g;
  return scene;
}

/// One node on a plane that falls along the first axis, moving downhill at `speed`.
Scene slope(int dimensions, double angle, double friction, double static_friction, double speed = 0) {
  Scene scene = under_gravity(dimensions);
  const auto vector = [&](double first, double last) {
    Values values(dimensions);
    values.front() = first;
    values.back() = last;
    return values;
  };
  const double sine = std::sin(angle), cosine = std::cos(angle);
  scene.grounds = {{vector(3, 5), vector(sine, cosine), friction, static_friction, 0.5}};
  scene.add_node(vector(3 + radius * sine, 5 + radius * cosine), vector(speed * cosine, -speed * sine), mass, radius);
  return scene;
}

Scene dropped(double height, double restitution) {
  Scene scene = under_gravity(1);
  scene.grounds = {{{0}, {1}, 0, 0, restitution}};
  scene.add_node({height + radius}, {0}, mass, radius);
  return scene;
}

TEST(TiledGround, StaticFrictionHoldsWithoutCreep) {
  for (const int dimensions : {2, 3, 5}) {
    Scene scene = slope(dimensions, 0.5, 0.3, std::tan(0.5) * 1.001);
    const Values start = scene.position;
    scene.advance(5000, 1e-3);
    EXPECT_EQ(scene.position, start);
    EXPECT_EQ(scene.velocity, Values(dimensions));
    EXPECT_EQ(sum(scene.impact_loss), 0);
    EXPECT_NEAR(scene.support.front(), 0, 1e-12);
    EXPECT_NEAR(scene.support.back(), mass * g, 1e-12);
    EXPECT_NEAR(scene.pressure[0], mass * g * std::cos(0.5), 1e-12);
  }
}

TEST(TiledGround, SlidesAtTheTextbookAcceleration) {
  for (const int dimensions : {2, 3, 5}) {
    constexpr double angle = 0.5, friction = 0.3, time = 2;
    Scene scene = slope(dimensions, angle, friction, std::tan(angle) * 0.999);
    const double start = scene.position[0];
    scene.advance(2000, time / 2000);
    const double distance = g * (std::sin(angle) - friction * std::cos(angle)) * time * time / 2;
    EXPECT_NEAR(scene.position[0] - start, distance * std::cos(angle), 1e-10);
    EXPECT_NEAR(sum(scene.impact_loss), friction * mass * g * std::cos(angle) * distance, 1e-9);
  }
}

TEST(TiledGround, StopsUphillAtTheTextbookDistanceAndStays) {
  constexpr double angle = 0.4, friction = 0.3, speed = 3;  // only static friction can hold it
  Scene scene = slope(3, angle, friction, 0.5, -speed);
  const double start = scene.position[0], energy = scene.energy();
  scene.advance(200, 7e-3);
  const double distance = speed * speed / (2 * g * (std::sin(angle) + friction * std::cos(angle)));
  EXPECT_NEAR(start - scene.position[0], distance * std::cos(angle), 1e-12);
  EXPECT_EQ(scene.velocity, Values(3));
  EXPECT_NEAR(scene.energy() + sum(scene.impact_loss), energy, 1e-10);
}

TEST(TiledGround, CurvedSlideKeepsItsInvariant) {
  // With friction equal to the slope, speed plus downhill velocity is constant.
  const auto error_with = [](int steps) {
    Scene scene = slope(3, 0.4, std::tan(0.4), std::tan(0.4));
    scene.velocity[1] = 2;
    scene.advance(steps, 0.5 / steps);
    const double downhill = scene.velocity[0] / std::cos(0.4);
    return std::abs(std::hypot(downhill, scene.velocity[1]) + downhill - 2);
  };
  EXPECT_LT(error_with(200), 1e-4);
  EXPECT_NEAR(error_with(100) / error_with(200), 4, 0.3);
}

TEST(TiledGround, ElasticBallKeepsItsHeight) {
  Scene scene = dropped(1, 1);
  const double energy = scene.energy();
  scene.advance(50000, 0.0093);  // 500 bounces
  EXPECT_NEAR(scene.energy(), energy, 1e-9);
  EXPECT_NEAR(sum(scene.impact_loss), 0, 1e-9);
}

TEST(TiledGround, BouncesByItsRestitutionAndComesToRest) {
  constexpr double restitution = 0.6, step = 1e-3;
  Scene scene = dropped(1, restitution);
  TiledVerlet verlet(scene.problem());
  scene.advance(verlet, 600, step);
  const double fall = std::sqrt(2 / g), flight = 0.6 - fall;
  EXPECT_NEAR(scene.velocity[0], restitution * g * fall - g * flight, 1e-11);
  EXPECT_NEAR(scene.position[0], radius + restitution * g * fall * flight - g * flight * flight / 2, 1e-11);
  EXPECT_EQ(scene.pressure[0], 0);
  for (int number = 0; number < 1400; ++number) {
    scene.advance(verlet, 1, step);
    ASSERT_GE(scene.position[0], radius - 1e-15);
  }
  EXPECT_EQ(scene.velocity[0], 0);
  EXPECT_NEAR(sum(scene.impact_loss), mass * g, 1e-10);
}

TEST(TiledGround, EachOfManyNodesLandsAtItsOwnTime) {
  constexpr int count = 150;
  constexpr double restitution = 0.7, time = 0.9;
  const auto height_of = [](int node) { return 1 + 0.03 * (node * 37 % count); };
  for_each_instruction_set([&] {
    Scene scene = under_gravity(2);
    scene.grounds = {{{0, 0}, {0, 2}, 0, 0, restitution}};
    for (int node = 0; node < count; ++node)
      scene.add_node({0, height_of(node) + 0.001 * node}, {0, 0}, mass, 0.001 * node);
    scene.advance(900, time / 900);
    for (int node = 0; node < count; ++node) {
      const double fall = std::sqrt(2 * height_of(node) / g);
      const double expected = -g * time + (fall < time ? (1 + restitution) * g * fall : 0);
      ASSERT_NEAR(scene.velocity[scene.at(node, 1)], expected, 1e-10) << node;
    }
  });
}

TEST(TiledGround, ImpactFrictionIsBoundedByTheNormalImpulse) {
  Scene scene(2);
  scene.grounds = {{{0, 0}, {0, 1}, 0.2, 0.9, 0.5}};
  scene.add_node({0, 1}, {5, -2}, mass);
  scene.add_node({0, 1}, {0.5, -2}, mass);
  scene.advance(4, 0.25);  // they land exactly at the end of a step
  EXPECT_NEAR(scene.velocity[0], 5 - 0.2 * 1.5 * 2, 1e-14);
  EXPECT_NEAR(scene.velocity[1], 1, 1e-14);
  EXPECT_EQ(scene.velocity[2], 0);
}

TEST(TiledGround, NeverPulls) {
  Scene scene = dropped(0, 0);
  scene.gravity[0] = scene.acceleration[0] = 3;
  scene.advance(100, 0.01);
  EXPECT_NEAR(scene.position[0], radius + 1.5, 1e-12);
}

TEST(TiledGround, LiftsABuriedNodeWithoutThrowingIt) {
  Scene scene = dropped(-0.5, 1);
  scene.advance(10, 0.01);
  EXPECT_NEAR(scene.position[0], radius, 1e-15);
  EXPECT_EQ(scene.velocity[0], 0);
}

TEST(TiledGround, SettlesInAWedge) {
  for (const double half_angle : {0.03, 0.5, 1.3}) {
    for (const double size : {0.0, radius}) {
      const double sine = std::sin(half_angle), cosine = std::cos(half_angle);
      Scene scene = under_gravity(2);
      scene.grounds = {{{0, 0}, {cosine, sine}, 0, 0, 0.4}, {{0, 0}, {-cosine, sine}, 0, 0, 0}};
      scene.add_node({0.01, size / sine + 1}, {0.3, 0}, mass, size);
      const double energy = scene.energy();
      scene.advance(10000, 2e-3);
      EXPECT_NEAR(scene.position[0], 0, 1e-12);
      EXPECT_NEAR(scene.position[1], size / sine, 1e-11);
      EXPECT_EQ(scene.velocity, Values(2));
      EXPECT_NEAR(scene.pressure[0], mass * g / sine, 1e-8);
      EXPECT_NEAR(scene.energy() + sum(scene.impact_loss), energy, 1e-9);
    }
  }
}

TEST(TiledGround, SlidesAlongAGroove) {
  constexpr double half_angle = 0.6, friction = 0.1, pull = 4;
  const double sine = std::sin(half_angle), cosine = std::cos(half_angle);
  Scene scene = under_gravity(3);
  scene.gravity[0] = pull;
  for (const double side : {-cosine, cosine}) scene.grounds.push_back({{0, 0, 0}, {0, side, sine}, friction, friction});
  scene.add_node({0, 0, radius / sine}, {0, 0, 0}, mass, radius);
  scene.advance(1000, 1e-3);
  EXPECT_NEAR(scene.velocity[0], pull - friction * g / sine, 1e-11);
  EXPECT_NEAR(scene.position[2], radius / sine, 1e-14);
}

TEST(TiledGround, FastNodeStaysInItsBox) {
  Scene scene(2);
  scene.grounds = {
      {{0, 0}, {1, 0}, 0, 0, 1}, {{0, 0}, {0, 1}, 0, 0, 1}, {{1, 1}, {-1, 0}, 0, 0, 1}, {{1, 1}, {0, -1}, 0, 0, 1}};
  scene.add_node({0.5, 0.5}, {40.25, 20.125}, mass);
  scene.advance(10, 0.1);
  EXPECT_NEAR(scene.position[0], 0.75, 1e-11);
  EXPECT_NEAR(scene.position[1], 0.625, 1e-11);
}

Scene thrown_block(double damping, double friction, double restitution) {
  Scene scene = lattice({6, 5}, damping);
  scene.grounds = {{{0, -0.05}, {0.1, 1}, friction, 1.2 * friction, restitution}};
  for (int node = 0; node < scene.node_count(); ++node) scene.velocity[scene.at(node, 0)] = 1;
  return scene;
}

TEST(TiledGround, LedgerOfABlockCloses) {
  for (const double restitution : {0.0, 0.5}) {
    constexpr double step = 5e-5;
    Scene scene = thrown_block(0.5, 0.5, restitution);
    const double energy = scene.energy();
    scene.advance(20000, step);
    const double lost = sum(scene.impact_loss) + step * (sum(scene.dissipation) - scene.dissipation.back() / 2);
    EXPECT_NEAR(lost / (energy - scene.energy()), 1, 1e-3);
  }
}

TEST(TiledGround, AddsNoStepLimit) {
  // The block's highest frequency is just under 825 rad/s, that of an endless lattice: near Verlet's limit of ω·h = 2.
  for (const double restitution : {0.0, 0.5, 1.0}) {
    for (const double friction : {0.0, 0.5}) {
      Scene scene = thrown_block(0, friction, restitution);
      const double energy = scene.energy();
      scene.advance(5000, 2.4e-3);
      EXPECT_LT(scene.energy(), energy + 0.1) << restitution << ' ' << friction;
    }
  }
}

}  // namespace
}  // namespace hooke::tiled_test

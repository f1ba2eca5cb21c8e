// The baseline: a square sheet of damped springs, stepped by the loop that anyone would write first.
//
//     plain_loop SIDE STEPS
//
// Prints the spring-steps per second, and the final height of the middle node in the row below the fixed one.

#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr double spacing = 0.1, mass = 0.01, weight = mass * 9.81, step = 1e-4;

struct Node {
  double x = 0, y = 0, vx = 0, vy = 0, fx = 0, fy = 0, inverse_mass = 0;
};

struct Spring {
  int a, b;
  double stiffness, damping, rest_length;
};

/// One step of the semi-implicit Euler method.
void advance(std::vector<Node>& nodes, const std::vector<Spring>& springs) {
  for (const Spring& spring : springs) {
    Node &a = nodes[spring.a], &b = nodes[spring.b];
    const double dx = b.x - a.x, dy = b.y - a.y, length = std::sqrt(dx * dx + dy * dy), inverse = 1 / length;
    const double pull = inverse * (spring.stiffness * (length - spring.rest_length) +
                                   spring.damping * inverse * (dx * (b.vx - a.vx) + dy * (b.vy - a.vy)));
    a.fx += pull * dx;
    a.fy += pull * dy;
    b.fx -= pull * dx;
    b.fy -= pull * dy;
  }
  for (Node& node : nodes) {
    node.vx += step * node.inverse_mass * node.fx;
    node.vy += step * node.inverse_mass * (node.fy - weight);
    node.x += step * node.vx;
    node.y += step * node.vy;
    node.fx = node.fy = 0;
  }
}

}  // namespace

int main(int count, char** words) {
  const int side = count == 3 ? std::atoi(words[1]) : 0, steps = count == 3 ? std::atoi(words[2]) : 0;
  if (side < 2 || steps < 1) {
    std::fputs("usage: plain_loop SIDE STEPS\n", stderr);
    return 2;
  }
  constexpr std::array<std::array<int, 2>, 4> neighbours = {{{1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
  std::vector<Node> nodes;
  std::vector<Spring> springs;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      nodes.push_back({.x = spacing * i, .y = spacing * j, .inverse_mass = j == side - 1 ? 0 : 1 / mass});
      for (const auto [di, dj] : neighbours)
        if (i + di >= 0 && i + di < side && j + dj < side)
          springs.push_back({j * side + i, (j + dj) * side + i + di, 1000, 0.05, spacing * std::hypot(di, dj)});
    }
  }

  const auto start = std::chrono::steady_clock::now();
  for (int done = 0; done < steps; ++done) advance(nodes, springs);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  std::printf("%g %.12f\n", static_cast<double>(springs.size()) * steps / took.count(),
              nodes[side * (side - 2) + side / 2].y);
}

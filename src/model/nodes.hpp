#pragma once

#include <cstdint>
#include <vector>

namespace hooke {

/// Whom an element belongs to: a part of the scene and, for a generator, which of its links (from 1).
struct Label {
  std::int32_t part = -1, ordinal = 0;
  bool operator==(const Label&) const = default;
};

struct Node {
  enum class Kind : std::uint8_t { particle, body, anchor, point };  ///< a point is a bare position in an attachment

  Kind kind = Kind::particle;
  bool is_solid = false;
  bool is_driven = false;     ///< an anchor that signals move
  std::int32_t angle = -1;    ///< the coordinate of its angle, if that can differ from zero
  std::int32_t material = 0;  ///< in `Surfaces::materials`
  std::int32_t outline = -1;  ///< in `Surfaces::outlines`
  double radius = 0, drag = 0;

  [[nodiscard]] bool has_mass() const { return kind == Kind::particle || kind == Kind::body; }
};

/// A point that moves with a node.
struct Attachment {
  int node = 0;
  int first = 0;             ///< the node's first coordinate of position
  int angle = -1;            ///< as `Node::angle`
  std::vector<double> at{};  ///< in the node's frame; empty at its centre
};

}  // namespace hooke

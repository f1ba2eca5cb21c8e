#include "collision/space/piece_pose.hpp"

#include <algorithm>

namespace hooke {

PiecePose PiecePose::of(const Features& features, const ConvexPiece& piece, const double* position,
                        const double* frames) {
  const auto pose_of = [&](const Attachment& site) {
    const Quaternion<> orientation = orientation_at(frames, position, site.angle);
    return PiecePose{xyz_of(position + site.first), matrix_of(orientation), orientation};
  };
  if (piece.link == nullptr) return pose_of(features.balls[piece.balls.first].site);
  const auto end_at = [&](const Attachment& site) {
    return pose_of(site).at(site.at.empty() ? Xyz<>{} : xyz_of(site.at));
  };
  const Xyz<> start = end_at(piece.link->a);
  return {start, {{Xyz<>{}, Xyz<>{}, end_at(piece.link->b) - start}}};
}

PiecePose PiecePose::towards(const ConvexPiece& piece, const PiecePose& end, double share) const {
  PiecePose between{origin + share * (end.origin - origin), axes, orientation};
  if (piece.link != nullptr) {
    between.axes.columns[2] = axes.columns[2] + share * (end.axes.columns[2] - axes.columns[2]);
  } else if (orientation != end.orientation) {
    between.orientation = orientation * rotation_by(share * rotation_vector(orientation.inverse() * end.orientation));
    between.axes = matrix_of(between.orientation);
  }
  return between;
}

Box PiecePose::box(const ConvexPiece& piece, double margin) const {
  Box bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.low[axis] = -support(piece, -unit_xyz(axis)) - margin;
    bounds.high[axis] = support(piece, unit_xyz(axis)) + margin;
  }
  return bounds;
}

void Arrangement::set(const Features& features, const double* position, const double* frames) {
  moving.resize(features.moving_pieces);
  for (int index = 0; index < features.moving_pieces; ++index) {
    const ConvexPiece& piece = features.pieces[index];
    const bool is_same_body = index > 0 && features.pieces[index - 1].shape == piece.shape;
    moving[index] = is_same_body ? moving[index - 1] : PiecePose::of(features, piece, position, frames);
  }
}

Touch<double> PiecePair::touch(const Features& features, const Contact& contact) const {
  const Primitive<> own = first_pose->placed(*features.balls[contact.ball].feature);
  if (second != nullptr)
    return hooke::touch(own, second_pose->placed(*features.balls[contact.other].feature), contact.side,
                        features.reach(contact));
  const Surfaces::HalfSpace& plane = features.model.surfaces.half_spaces[contact.other];
  return touch_plane(own, xyz_of(plane.point), xyz_of(plane.normal));
}

/// Gilbert's algorithm (1966): a point of the difference of the two pieces is moved towards the origin, until it is
/// within `gap` of it or a plane is found between them.
bool PiecePair::is_within(double gap) const {
  constexpr int most_steps = 2000;
  constexpr double nudge = 1e-6;
  Xyz<> nearest = first_pose->at(first->piece->centre) - second_pose->at(second->piece->centre);
  for (int step = 0; step < most_steps && norm(nearest) > gap; ++step) {
    const Xyz<> axis = direction_of(nearest);
    if (overlap(axis) < -gap) return false;
    // The support point is the gradient of the support function.
    Xyz<> extreme{};
    for (int i = 0; i < 3; ++i) {
      const auto support = [&](double way) {
        const Xyz<> turned = axis + way * nudge * unit_xyz(i);
        return norm(turned) * overlap(direction_of(turned));
      };
      extreme[i] = (support(-1) - support(1)) / (2 * nudge);
    }
    const Xyz<> move = extreme - nearest;
    nearest = nearest + std::clamp(-dot(nearest, move) / dot(move, move), 0.0, 1.0) * move;
  }
  return true;
}

}  // namespace hooke

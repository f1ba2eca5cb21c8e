#pragma once

// What several parts share: declarations, and the activation that fades or breaks a link.

#include "compile/part_builder.hpp"

namespace hooke {

using Kind = Field::Kind;
using Role = Field::Role;

/// `a` and `b`.
Fields end_fields();
/// `contact`.
Field contact_field();
/// `solid` and `contact`.
Fields solid_fields();
/// How a part is drawn; a coil has more.
Fields drawing_fields(bool is_rendered = true);
Fields coil_fields(bool is_rendered);
/// An axis and an angle, a quaternion, or roll, pitch and yaw.
Field orientation_field(const char* help);
/// The identity if there is none.
Quaternion<> read_orientation(ObjectReader& owner);
/// `a`, `b` and `at` of a joint or a bushing.
Fields joint_end_fields();
/// `fx` to `tz` of those.
std::vector<OutputDeclaration> reaction_outputs();
/// `axis` of what turns about one in space.
Field turning_axis_field();
/// It is empty in the plane.
std::vector<double> read_turning_axis(PartBuilder& part);
Field collide_field();
Field attached_field();
Field break_force_field();

/// `via`.
Field via_field();
/// `rayleigh`.
Field rayleigh_field();
/// `loss_factor` and `loss_frequency`.
Fields loss_fields();

/// The damping that a spring has in proportion to its stiffness: c = (β + η/ω)·k.
struct ProportionalDamping {
  double rayleigh = 0, loss_factor = 0;
  double loss_time = 0;  ///< 1/ω in a run

  static ProportionalDamping read(PartBuilder& part);

  template <class T>
  [[nodiscard]] double time(const EvalContext<T>& context) const {
    return rayleigh + loss_factor * (context.loss_time < 0 ? loss_time : context.loss_time);
  }
};

/// A node's shapes in its own axes, in the plane. One that has none is a circle, perhaps of no radius.
std::vector<Surfaces::Piece> planar_pieces(const Model& model, int node);

/// A device's type, with its `on`.
PartType device_type(const char* name, const char* summary, const char* details, const Fields& fields,
                     std::vector<OutputDeclaration> outputs, void (*build)(PartBuilder&));
/// A device's `on`, with a warning if nothing there can move.
Attachment carrier(PartBuilder& part);

/// The unit vector along x.
std::vector<double> first_axis(int dimensions);

/// Gives up unless the attachment can take a torque: it is not a particle.
void require_frame(PartBuilder& part, std::string_view name, const Attachment& attachment);

/// How much of a link acts: `attached`, or nothing once it has broken.
struct Activation {
  Signal attached = 1;
  int broken = -1;  ///< a discrete state, if it can break

  static Activation read(PartBuilder& part, bool can_break) {
    const Activation activation{part.signal("attached"), can_break ? part.add_discrete({0}) : -1};
    if (DrawnLink* link = part.drawn_link()) {
      link->attached = activation.attached;
      link->broken = activation.broken;
    }
    return activation;
  }

  template <class T>
  [[nodiscard]] bool is_broken(const EvalContext<T>& context) const {
    return broken >= 0 && context.discrete[broken] != 0;
  }

  template <class T>
  [[nodiscard]] T value(const EvalContext<T>& context) const {
    if (is_broken(context)) return T(0.0);
    return context.is_stiffest && attached.formula() != nullptr ? T(1.0) : attached(context);
  }

  /// Breaks the link when `load` reaches `limit`.
  void check_events(EventContext& events, double load, double limit) const {
    if (std::isfinite(limit) && !is_broken(events.context) && events.failed(limit - load))
      events.set_state(broken, 1, "break");
  }

  /// Fading in a link that holds `energy` supplies it, and fading out loses it.
  void add_power(const EvalContext<double>& context, double energy, Power& power) const {
    const double rate = is_broken(context) ? 0 : attached.rate(context);
    (rate > 0 ? power.supplied : power.dissipated) += std::abs(rate) * energy;
  }
};

}  // namespace hooke

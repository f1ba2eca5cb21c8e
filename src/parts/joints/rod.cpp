// The rod and the string: gap = L − Σ|pᵢ| over the legs pᵢ of its path. G is −Σ uᵢ·∂pᵢ/∂q with uᵢ = pᵢ/|pᵢ|, so λ is
// the tension. A rod is bilateral, and a string unilateral.
//
// A string does not slip on a wheel, so each wheel that it wraps ends one stretch of it and starts another. Each
// stretch has a row, in which a wheel of signed radius ρ takes up ρ·θ at its end and pays out as much at its start.
// Where it has lifted off a wheel, the stretch before takes in the one after.

#include "base/format.hpp"
#include "base/ranges.hpp"
#include "parts/joints/joint.hpp"
#include "parts/joints/pulley.hpp"

namespace hooke {
namespace {

struct Tie : Joint {
  Path path;
  double length;
  bool is_string;
  double restitution;

  template <class T>
  void residual(const EvalContext<T>& context, Measure<T>* rows) const {
    const Measure<T> now = path.measure(context);
    rows[0] = {length - now.value, -now.rate};
  }
  template <class T>
  void apply_multipliers(const EvalContext<T>& context, const double* forces) const {
    path.pull(context, T(forces[0]));
  }
  void set_bounds(const EvalContext<double>& context, Constraint* rows) const {
    switch_rows(context, rows, is_string ? Constraint::Kind::unilateral : Constraint::Kind::bilateral);
    rows[0].has_events = is_string;
    rows[0].restitution = restitution;
  }
  [[nodiscard]] Wrench<double> reaction(const Evaluation& evaluation) const {
    return path.reaction(evaluation.context, output(0, evaluation));
  }
  [[nodiscard]] double output(int which, const Evaluation& evaluation) const {
    const double tension = evaluation.multipliers[first_row];
    if (which != 1) return is_string ? std::max(tension, 0.0) : tension;
    return path.measure(evaluation.context).value;
  }
};

/// One whose length is a signal, or that wraps wheels.
struct Cable : Joint {
  struct Stretch {
    std::size_t first, last;  ///< among the path's points
    double rest = 0;          ///< the first stretch has the signal besides
    int slip = -1;  ///< a discrete state: how much has passed to the next stretch while the link was off the wheel
  };
  Path path;
  Signal length;
  bool is_string;
  double restitution;
  std::vector<Stretch> stretches;

  [[nodiscard]] double rim(std::size_t point) const { return path.rims.empty() ? 0 : path.rims[point].radius; }

  template <class T>
  [[nodiscard]] Measure<T> measure(const EvalContext<T>& context, const Stretch& stretch) const {
    Measure<T> sum{T(0.0), T(0.0)};
    const auto add = [&](double factor, const Measure<T>& more) {
      sum = {sum.value + factor * more.value, sum.rate + factor * more.rate};
    };
    for (std::size_t end = stretch.first + 1; end <= stretch.last; ++end) add(1, path.measure(context, end));
    for (const auto& [point, way] : {std::pair{stretch.first, -1}, std::pair{stretch.last, 1}})
      if (rim(point) != 0) add(way * rim(point), BodyFrame(context, path.points[point]).rotation());
    return sum;
  }
  /// A row's stretch, with those after it that it has taken in.
  template <class T>
  [[nodiscard]] Stretch joined(const EvalContext<T>& context, int row) const {
    const auto slip = [&](int of) {
      return of >= 0 && stretches[of].slip >= 0 && context.discrete != nullptr ? context.discrete[stretches[of].slip]
                                                                               : 0;
    };
    Stretch whole{stretches[row].first, 0, slip(row - 1)};
    do {
      whole.last = stretches[row].last;
      whole.rest += stretches[row++].rest;
    } while (path.is_lifted(context, whole.last));
    whole.rest -= slip(row - 1);
    return whole;
  }
  template <class T>
  [[nodiscard]] bool is_taken_in(const EvalContext<T>& context, int row) const {
    return path.is_lifted(context, stretches[row].first);
  }
  template <class T>
  void residual(const EvalContext<T>& context, Measure<T>* rows) const {
    for (int row = 0; row < row_count; ++row) {
      rows[row] = row == 0 ? length.measure(context) : Measure<T>{T(0.0), T(0.0)};
      if (is_taken_in(context, row)) continue;
      const Stretch stretch = joined(context, row);
      const Measure<T> now = measure(context, stretch);
      rows[row] = {stretch.rest + rows[row].value - now.value, rows[row].rate - now.rate};
    }
  }
  template <class T>
  void apply_multipliers(const EvalContext<T>& context, const double* forces) const {
    for (int row = 0; row < row_count; ++row) {
      if (is_taken_in(context, row)) continue;
      const Stretch stretch = joined(context, row);
      for (std::size_t end = stretch.first + 1; end <= stretch.last; ++end) path.pull(context, T(forces[row]), end);
      for (const auto& [point, way] : {std::pair{stretch.first, 1}, std::pair{stretch.last, -1}})
        if (rim(point) != 0)
          BodyFrame(context, path.points[point]).add_torque(T(way * rim(point) * forces[row]) * out_of_plane<T>());
    }
  }
  void set_bounds(const EvalContext<double>& context, Constraint* rows) const {
    switch_rows(context, rows, is_string ? Constraint::Kind::unilateral : Constraint::Kind::bilateral);
    for (int row = 0; row < row_count; ++row) {
      rows[row].restitution = restitution;
      if (is_taken_in(context, row)) rows[row].kind = Constraint::Kind::off;
    }
    rows[0].has_events = is_string;
    rows[0].is_motor = length.formula() != nullptr;
  }
  /// The stretches on either side of a wheel that it has landed on share the slack that there is.
  void share_slack(EventContext& events, std::size_t point) const {
    const auto after = static_cast<int>(
        ranges::find_if(stretches, [&](const Stretch& one) { return one.first == point; }) - stretches.begin());
    if (after == row_count) return;
    int before = after - 1;
    while (is_taken_in(events.context, before)) --before;
    std::vector<Measure<double>> gaps(row_count);
    residual(events.context, gaps.data());
    const int slip = stretches[after - 1].slip;
    events.set_state(slip, events.state(slip) + (gaps[before].value - gaps[after].value) / 2);
  }
  void add_gains(const EvalContext<double>& context, std::vector<ConstraintRows::Gain>& gains) const {
    if (const Formula* formula = length.formula(); formula != nullptr && !formula->probes.empty())
      formula->for_each_slope(context, false, [&](int coordinate, double slope) {
        gains.push_back({first_row, coordinate, slope});
      });
  }
  [[nodiscard]] double force(const double* multipliers) const {
    double most = 0;
    for (int row = 0; row < row_count; ++row) most = std::max(most, std::abs(multipliers[first_row + row]));
    return most;
  }
  void check_events(EventContext& events) const {
    if (const std::size_t landed = path.follow_rims(events)) share_slack(events, landed);
    check_load(events, activation.broken >= 0 ? force(events.multipliers) : 0);
  }
  [[nodiscard]] Wrench<double> reaction(const Evaluation& evaluation) const {
    return path.reaction(evaluation.context, output(2, evaluation));
  }
  [[nodiscard]] double output(int which, const Evaluation& evaluation) const {
    if (which == 1) return path.measure(evaluation.context).value;
    int row = which == 0 ? 0 : row_count - 1;
    while (is_taken_in(evaluation.context, row)) --row;
    const double tension = evaluation.multipliers[first_row + row];
    return is_string ? std::max(tension, 0.0) : tension;
  }
};

void add_cable(PartBuilder& part, Cable cable) {
  const Path& path = cable.path;
  for (std::size_t point = 1, first = 0; point < path.points.size(); ++point)
    if (point + 1 == path.points.size() || (cable.rim(point) != 0 && path.points[point].angle >= 0))
      cable.stretches.push_back({std::exchange(first, point), point});
  cable.row_count = static_cast<int>(cable.stretches.size());
  if (cable.row_count > most_rows) part.fail("via", formatted("it wraps over {} wheels. Use fewer.", most_rows - 1));
  if (!path.rims.empty()) {
    for (Cable::Stretch& stretch : cable.stretches) {
      stretch.rest = cable.measure(part.build().drawn(), stretch).value;
      if (stretch.last + 1 < path.points.size()) stretch.slip = part.add_discrete({0});
    }
    cable.stretches[0].rest -= part.drawn_length(path);
  }
  part.add(std::move(cable));
}

void build_rod(PartBuilder& part, bool is_string) {
  const Path path = part.path_between(part.joint_ends(true));
  const Signal length = part.has("length") ? part.signal("length") : part.noted("length", 0, part.drawn_length(path));
  if (length.formula() == nullptr && length.constant() == 0)
    part.fail("length", "its ends coincide. Move them apart, give a \"length\", or use a pin.");
  if (length.formula() != nullptr && length.formula()->has_slope_in(&Probe::lacks_curvature))
    part.fail("length", R"(it varies with a velocity, a force or another part's output, so its force cannot be found. )"
                        R"(Use t, nodes' positions, or "states" whose rates do.)");
  const Joint joint = Joint::read(part, 1, 1);
  part.add_link_surface(path);
  const double restitution = is_string ? part.number("restitution") : 0;
  if (length.formula() == nullptr && path.rims.empty())
    part.add(Tie{joint, path, length.constant(), is_string, restitution});
  else
    add_cable(part, {joint, path, length, is_string, restitution, {}});
  add_pulley_stops(part, path, joint.activation);
}

std::vector<OutputDeclaration> outputs() {
  return {{"force", "N", "Positive in tension."}, {"length", "m", "From `a` to `b`."}};
}

}  // namespace

PartType rod_type() {
  return joint_type("rod", "Keeps its length exactly.", "Redundant rods share their load as evenly as they can.",
                    Fields{number("length", "m", "From `a` to `b`. A signal makes a ram.")
                               .positive()
                               .signal()
                               .otherwise_as("as drawn")} +
                        solid_fields(),
                    outputs(), [](PartBuilder& part) { build_rod(part, false); });
}

PartType string_type() {
  const Fields fields = {number("length", "m", "Below this it is slack. A signal makes a winch, at `a`.")
                             .positive()
                             .signal()
                             .otherwise_as("the drawn path"),
                         via_field(), number("restitution", "1", "When it snaps taut.").between(0, 1).otherwise("0")};
  std::vector<OutputDeclaration> own = outputs();
  own[0].help = "The tension at `a`.";
  own.push_back({"force_b", "N", "That at `b`, which differs if it wraps a wheel."});
  PartType type = joint_type("string", "Cannot stretch, and goes slack.",
                             "It snaps taut by an impulse, whose peak force is nominal. For the real load of a snap, "
                             "use an `elastic`. It does not slip on a wheel that it wraps.",
                             fields + solid_fields(), std::move(own), [](PartBuilder& part) { build_rod(part, true); });
  type.declaration.events = {"taut", "slack", "break"};
  return type;
}

}  // namespace hooke

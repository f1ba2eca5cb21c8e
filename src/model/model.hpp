#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/tolerances.hpp"
#include "base/zero_array.hpp"
#include "hooke/error.hpp"
#include "model/directory.hpp"
#include "model/dof_layout.hpp"
#include "model/elements/linear_batch.hpp"
#include "model/output.hpp"
#include "model/surfaces.hpp"
#include "scene/document.hpp"
#include "scene/environment.hpp"

namespace hooke {

/// A coordinate of an anchor that a signal moves.
struct Drive {
  enum class Kind : std::uint8_t { displacement, velocity, acceleration };
  Kind kind = Kind::displacement;
  int coordinate = 0;
  double origin = 0;  ///< what a displacement is added to
  Signal signal{};
  Label owner{};
};

/// An internal state that adds to a node's mass.
struct Tank {
  int node = 0, slot = 0;
};

/// An entry of the scene's `states`. Its place in the list is its slot among the internal states.
struct StateVariable {
  std::string name;
  int line = 0;
  Signal rate{};
  std::string rate_text{};  ///< as an output
};

/// What the names in a scene's expressions stand for, so that more can be compiled later.
struct Definitions {
  std::shared_ptr<const Document> document;
  ParameterValues changed;
  Tables tables;

  [[nodiscard]] Environment environment() const;
};

/// An entry of the scene's `changes`.
struct Change {
  /// An expression that may use any output.
  struct Query {
    Formula formula;
    std::vector<Output> inputs{};
  };
  struct Assignment {
    std::string parameter;
    Query value;
  };

  std::string name;
  int line = 0;
  std::size_t index = 0;  ///< in the scene's list, which orders those of one instant
  double at = INFINITY;
  std::optional<Query> when{};
  std::vector<Assignment> assignments{};
  bool stops = false;
  int slot = 0;  ///< of two discrete states: it has fired; its condition has been false
};

/// A link that a part's own fields describe. A generator's plain springs have none.
struct DrawnLink {
  Label label;
  int a = 0, b = 0;  ///< nodes
  Signal attached = 1;
  int broken = -1;                 ///< a discrete state, if it can break
  bool is_joint = false;           ///< `attached` switches it at one half
  std::optional<bool> collides{};  ///< whether its ends may collide while it holds; by default, if drawn apart
  int plastic = -1;                ///< a discrete state, if it can yield: its permanent set

  [[nodiscard]] bool is_lasting() const { return broken < 0 && attached.constant() >= 0.5; }
  [[nodiscard]] bool holds(const EvalContext<double>& context) const {
    return (broken < 0 || context.discrete[broken] == 0) &&
           (is_joint ? attached(context) >= 0.5 : attached(context) > 0);
  }
};

/// A signal that a part has read from one of its fields; a vector gives one for each axis.
struct FieldSignal {
  int part = 0, axis = 0;
  const Field* field = nullptr;
  Signal signal{};
};

/// Discrete states or an internal state that a part remembers by.
struct Reservation {
  Label owner;
  int first = 0, count = 0;
  bool is_internal = false;
  bool is_per_link = false;  ///< they are those of as many linear links, from the `owner` on
};

struct ElementPlace {
  int batch, element;
  const PartDeclaration* declaration;
};

/// A compiled scene. It does not change: a change of parameters compiles another with the same layout.
struct Model {
  std::string file;
  int dimensions = 2;
  double size = 1;

  NodeList nodes;
  int named_nodes = 0;  ///< the rest are bare positions
  DofLayout dofs;
  std::vector<double> mass;           ///< per coordinate, with tanks empty; zero for anchors
  std::vector<std::uint8_t> is_free;  ///< per coordinate: forces move it
  std::vector<Drive> drives;
  std::vector<Tank> tanks;
  /// The drawn pose, per coordinate.
  struct Start {
    std::vector<double> position;
    ZeroArray velocity;
  };
  std::shared_ptr<const Start> start;

  VectorSignal gravity, wind;  ///< the wind is that at the origin
  double impact_time = 1e-3;   ///< over which an impulse counts as a force

  std::vector<std::unique_ptr<Batch>> batches;  ///< the first is `linear`
  LinearBatch* linear = nullptr;
  std::int64_t link_count = 0;
  /// It is for `verlet` alone, whose tuned path then takes large generators' laws and their particles' contacts.
  bool is_tuned = false;
  /// By the field that keeps them out of `linear`: how many links, and the first part that has any.
  std::map<std::string, std::pair<std::int64_t, int>, std::less<>> untuned;
  int row_count = 0;
  int pulley_stops = -1;  ///< their batch, if there are any
  bool has_breakable_joints = false;
  Surfaces surfaces;

  std::deque<Formula> formulas;
  std::vector<StateVariable> states;
  std::vector<int> state_inputs;  ///< the coordinates that their rates read
  std::vector<std::unique_ptr<Gauge>> gauges;
  std::vector<Output> observed;  ///< what signals read from the last evaluation, besides the outputs of nodes
  std::shared_ptr<const Definitions> definitions;
  /// Why it cannot move in time, though it can be analysed.
  std::vector<Diagnostic> unfit_to_run;
  bool has_loss_factors = false;
  bool has_feedback = false;  ///< some signal uses a result of the forces that it helps to make
  std::vector<double> starting_discrete, starting_internals;
  int first_frame = 0;  ///< among the discrete states: see `ReferenceFrame`
  /// The changes that read no parameter and no output, by time. A scene's models share them, so that firing one costs
  /// the same however many there are.
  std::shared_ptr<const std::vector<Change>> timetable = std::make_shared<std::vector<Change>>();
  std::vector<Change> changes;     ///< the others
  int discrete_after_changes = 0;  ///< how many discrete states there are, up to the last change's

  Directory directory;
  /// For drawing, and for carrying a run over to an edited scene.
  std::vector<DrawnLink> drawn_links;
  std::map<int, std::pair<Attachment, Attachment>> found_ends;  ///< by part, where `at` or the world gave them
  std::vector<FieldSignal> signals;
  std::vector<Reservation> reservations;
  std::vector<double> starting_gravity;

  template <class Visit>
  void for_each_change(const Visit& visit) const {
    for (const Change& change : *timetable) visit(change);
    for (const Change& change : changes) visit(change);
  }

  void note_untuned(int part, const std::string& field) { ++untuned.try_emplace(field, 0, part).first->second.first; }
  [[nodiscard]] int node_count() const { return static_cast<int>(nodes.size()); }
  /// Whether speed must come before what only a small scene can afford.
  [[nodiscard]] bool is_large() const { return link_count > 10000; }
  [[nodiscard]] Attachment centre_of(int node) const { return {node, dofs.first_of(node), nodes[node].angle}; }
  [[nodiscard]] IndexRange angles_of(int node) const {
    const int first = nodes[node].angle;
    return first < 0 ? IndexRange{} : IndexRange{first, first + dofs.angles_each()};
  }
  /// How far its shape reaches from its centre.
  [[nodiscard]] double reach_of(int node) const;
  /// The drawn pose, without forces.
  [[nodiscard]] EvalContext<double> drawn() const {
    return {.dimensions = dimensions,
            .position = start->position.data(),
            .velocity = start->velocity.data(),
            .mass = mass.data(),
            .internal = starting_internals.data(),
            .frames = starting_discrete.data() + first_frame};
  }
  /// Whether a force can move or turn it.
  [[nodiscard]] bool is_movable(int node) const {
    for (const int i : dofs.position_of(node))
      if (is_free[i] != 0) return true;
    return nodes[node].angle >= 0 && is_free[nodes[node].angle] != 0;
  }
  /// Whether all that its contacts do to the nodes that move comes from one ground.
  [[nodiscard]] bool has_sole_ground() const;
  /// Whether it is worth giving up speed to tell the grounds' forces apart, for these outputs and the changes.
  [[nodiscard]] bool tells_grounds_apart(std::span<const Output> outputs) const;
  /// With its tanks empty.
  [[nodiscard]] double mass_of(int node) const { return mass[dofs.first_of(node)]; }
  /// What stands for the size of a point, in metres.
  [[nodiscard]] double point_size() const { return std::min(size, 1.0); }
  /// A great change of a coordinate: the scene's size, or one radian.
  [[nodiscard]] double scale_of(int coordinate) const { return dofs.is_angle(coordinate) ? 1 : size; }
  /// How far a unit of a coordinate moves its mass: one, or for an angle the radius of gyration.
  [[nodiscard]] double lever_of(int coordinate) const {
    if (!dofs.is_angle(coordinate)) return 1;
    const double own = mass_of(dofs.node_of(coordinate));
    return own > 0 ? std::sqrt(mass[coordinate] / own) : size;
  }
  /// Per node, its entry of a per-coordinate array for its angle in the plane, or zero.
  [[nodiscard]] std::vector<double> angles_by_node(const double* values) const;
  /// Per node and axis, the rotation vector from the world's axes to its own; empty unless some node turns in space.
  [[nodiscard]] std::vector<double> rotations_by_node(const EvalContext<double>& context) const;
  /// Likewise a small change of the coordinates from there, in world axes.
  [[nodiscard]] std::vector<double> turns_by_node(const EvalContext<double>& context, const double* change) const;
  [[nodiscard]] std::optional<ElementPlace> find_element(std::string_view name) const;
  /// A message that says where in the file the part is.
  [[nodiscard]] Diagnostic about(Label label, std::string field, std::string message) const;
};

}  // namespace hooke

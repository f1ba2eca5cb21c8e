#pragma once

#include <any>
#include <map>
#include <memory>
#include <optional>
#include <typeindex>
#include <utility>
#include <vector>

#include "compile/part_identities.hpp"
#include "model/elements/element_batch.hpp"
#include "model/model.hpp"
#include "scene/object_reader.hpp"

namespace hooke {

class PartBuilder;
class PartGauge;
class SceneFiles;

/// A type of part: its declaration, and how to put it into a model.
struct PartType {
  /// Parts are built in this order: anchors take up their poses, chains are laid, tanks and seas are filled, then the
  /// rest, and last what names joints or grounds.
  enum class Stage : std::uint8_t { anchors, chains, tanks, rest, couplings };

  PartDeclaration declaration;
  void (*build)(PartBuilder&) = nullptr;
  void (*place)(PartBuilder&) = nullptr;  ///< adds its nodes, before any part is built
  Stage stage = Stage::rest;
  void (*count)(PartBuilder&) = nullptr;  ///< a generator's: checks its size, before any part is placed
};

/// A node as a part adds it.
struct NodeDraft {
  Node node{};
  double mass = 0;
  Xyz<> inertia{};  ///< the principal moments; like the other angular members, it has only `x` in the plane
  std::span<const double> position{}, velocity{};  ///< empty for zero
  bool turns = false;
  Xyz<> angle{}, angular_velocity{};  ///< as `ReferenceFrame` has them, from a reference that is the world
  Quaternion<> to_principal{};
  unsigned locks = 0;  ///< a bit per axis, then one for the angle
};

/// A model in the making.
struct BuildContext {
  Model& model;
  ReadingContext& context;
  SceneFiles& files;
  const std::vector<PartType>& types;
  /// The scene's first model, from which as-drawn values are read again; null while that is being made.
  const Model* first = nullptr;
  const PartIdentities* identities = nullptr;
  int building = -1;  ///< the part that is being built

  struct {
    std::vector<double> position, velocity;
  } start{};
  std::map<std::type_index, int> batch_numbers{};
  /// Per node and axis, as far as it goes: how far a generator's node starts from where it is laid.
  std::vector<double> deflection{};
  /// Angles' values wait here until every node is placed.
  std::vector<NodeDraft> angles{};
  std::vector<int> turning_nodes{};
  std::vector<double> birth_position{};
  std::vector<double> frames{};       ///< the reference frames as drawn, which stay put while discrete states are added
  std::map<int, std::any> offered{};  ///< what a part leaves for those that name it
  /// What the generators that have been counted make, and whether together they are past the limits.
  double generated_nodes = 0, generated_links = 0;
  bool is_overfull = false;

  const Value* air = nullptr;              ///< the scene's
  std::any water{};                        ///< what the `water` leaves for whatever may be in it
  std::multimap<int, Xyz<>> hinge_axes{};  ///< in space, by node and as drawn
  double stiffness_damping = 0;            ///< Rayleigh's β

  /// Outputs that signals read, and that can be found only once every part is built.
  struct LateOutput {
    std::string name;
    Diagnostic place;            ///< of its first use
    PartGauge* gauge = nullptr;  ///< null for one that is observed
    int slot = 0;
  };
  std::map<std::string, LateOutput, std::less<>> late_outputs{};
  /// By batch and element, those of them that it reads.
  std::map<std::pair<int, int>, std::vector<const Gauge*>> gauges_read{};

  /// Makes room for many nodes at once. Growing by doubling would leave as much again in freed blocks.
  void reserve_nodes(std::size_t more);
  int add_node(const NodeDraft& draft);
  /// Puts the angles before the positions.
  void lay_out();
  /// The model as it is drawn, at time zero; for a part that was added in mid-run, as it stood then.
  [[nodiscard]] EvalContext<double> drawn();
  /// The unit vector against gravity at the start; without any, the last axis.
  [[nodiscard]] std::vector<double> up() const;
  /// From one node to another, as they are laid.
  [[nodiscard]] Vector<double> laid_offset(int from, int to);
  [[nodiscard]] const PartType* find_type(std::string_view name) const;
};

/// Where a generator puts one of its links.
struct LinkSite {
  Attachment a, b;
  std::optional<double> length{};  ///< to count as drawn
};

/// Reads one part's fields into the terms of the model, and adds its elements.
class PartBuilder : public ObjectReader {
 public:
  PartBuilder(BuildContext& build, const Value& object, const Fields& fields, Label label, std::string prefix = "",
              const std::vector<std::string>& known = {"type", "id"});
  /// Goes on with the fields of an object inside a part.
  PartBuilder(BuildContext& build, ObjectReader reader, Label label)
      : ObjectReader(std::move(reader)), build_(&build), label_(label) {}

  [[nodiscard]] BuildContext& build() const { return *build_; }
  [[nodiscard]] Model& model() const { return build_->model; }
  [[nodiscard]] int dimensions() const { return build_->model.dimensions; }
  [[nodiscard]] Label label() const { return label_; }
  [[nodiscard]] Directory::Part& entry() const { return build_->model.directory[label_.part]; }
  [[nodiscard]] const Node& node_of(const Attachment& attachment) const { return model().nodes[attachment.node]; }
  /// With full tanks; infinite for an anchor.
  [[nodiscard]] double mass_of(int node) const;

  /// The declaration of the part, or of the generator's link.
  [[nodiscard]] const PartDeclaration& type() const {
    return *(label_.ordinal > 0 ? entry().link_declaration : entry().declaration);
  }

  /// Whether a field uses `t` or an output.
  bool varies(std::string_view name);
  /// A signal's value in the drawn pose at time zero.
  [[nodiscard]] double at_start(const Signal& signal) const;
  Signal signal(std::string_view name);
  /// A piece of that field's text, as a signal of its own.
  Signal signal_in(std::string_view name, const std::string& text);
  VectorSignal vector_signal(std::string_view name);
  /// A torque's: one signal in the plane, and three in space.
  VectorSignal axial_signal(std::string_view name);
  /// An expression of `t` and of `inputs`, which the element supplies in that order.
  const Formula* law(std::string_view name, const std::vector<std::string>& inputs, bool has_time = true);
  /// Makes the next element depend on what `signal` reads.
  ///@{
  void depend_on(const Signal& signal);
  void depend_on(const VectorSignal& signal);
  ///@}
  /// A signal that the part has written by itself.
  Signal add_signal(Expression expression, std::vector<Probe> probes, const Field& declared, int at_line);
  /// The height of a point, or else of the origin.
  Probe height_probe(std::optional<Attachment> point);
  /// Lets the signals that are read from now on use `height`.
  void measure_height(const Probe& probe) { height_ = probe; }
  /// Rayleigh's β, unless the link's `rayleigh` is false.
  double stiffness_damping() { return flag("rayleigh") ? build_->stiffness_damping : 0; }

  /// The world's origin if the field is absent.
  Attachment attachment(std::string_view name);
  std::vector<Attachment> attachments(std::string_view name);
  /// `a` and `b`, which count as joined from now on.
  std::pair<Attachment, Attachment> ends();
  /// A joint's. Without `a` it is fixed to the world, and with `at` both are attached at that point, as drawn.
  /// One whose ends must be apart has only the world's end there.
  std::pair<Attachment, Attachment> joint_ends(bool is_apart = false);
  /// The same, where leaving out `a` means the world, which does not turn.
  std::pair<Attachment, Attachment> ends_or_world();
  /// From `a` through `via` to `b`, or along `axis`.
  Path path() { return path_between(ends()); }
  Path path_between(std::pair<Attachment, Attachment> both);
  [[nodiscard]] double drawn_length(const Path& path) const;

  /// The number of the material in `contact`.
  int material();
  /// Makes a link with `"solid": true` meet other solids while it holds.
  void add_link_surface(const Path& path);

  /// Reserves discrete states with these starting values and gives the first one's slot.
  int add_discrete(std::initializer_list<double> values);
  int add_internal(double value);
  /// The one of a linear link. A generator's are reserved together.
  int add_link_state(Label link);
  /// Lets a drawing see what a field has come to. Signals are noted as they are read.
  Signal noted(std::string_view name, int axis, const Signal& signal);
  /// The link that `ends` has just made; null if it has made none.
  DrawnLink* drawn_link();

  /// Adds an element that touches the attachments and signals read so far.
  template <class Element>
  void add(Element element) {
    require_sound();
    Model& built = model();
    const auto [number, is_new] = build_->batch_numbers.emplace(typeid(Element), built.batches.size());
    if (is_new) built.batches.push_back(std::make_unique<ElementBatch<Element>>());
    static_cast<ElementBatch<Element>&>(*built.batches[number->second])
        .add(std::move(element), label_, touched_coordinates());
    if (!gauges_.empty()) build_->gauges_read[{number->second, built.batches[number->second]->size() - 1}] = gauges_;
  }
  void touch(int node) { touched_.push_back(node); }

  /// Starts on an element that has nothing to do with the last.
  void forget_touched() {
    touched_.clear();
    gauges_.clear();
  }
  /// Makes this the builder of a generator's link.
  void stand_at(const LinkSite& site, Label label);

 private:
  Signal signal_from(const Field& declared, const Value& value);
  Probe probe_of(const Field& declared, std::string_view name, int at_line);
  void read_rim(Path& path, const Value& entry);
  void lay_round_rims(Path& path);
  Formula& add_formula(Expression expression, const Field& declared, int at_line);
  Attachment attachment_from(std::string_view name, const Value& value);
  std::pair<Attachment, Attachment> join(Attachment a, Attachment b);
  void attach_at(std::string_view name, Attachment& end, const Vector<double>& point);
  Attachment point_at(std::span<const double> position);
  std::vector<int> touched_coordinates();

  BuildContext* build_;
  Label label_;
  const LinkSite* site_ = nullptr;
  std::vector<int> touched_;
  std::vector<const Gauge*> gauges_;
  std::optional<Probe> height_;
};

}  // namespace hooke

#include "parts/springs/spring.hpp"

#include <algorithm>

#include "base/ranges.hpp"
#include "parts/joints/pulley.hpp"
#include "parts/springs/spring_law.hpp"

namespace hooke {
namespace {

/// What every kind of spring has.
LinearSpring read_constants(PartBuilder& part) {
  if (!part.has("stiffness") && !part.has("rigidity") && !part.has("law") && !part.has("damping"))
    part.fail("",
              R"(it gives no force. Add "stiffness" (or "rigidity" or "law") to a spring, and "damping" to a damper.)");
  return {.stiffness = part.has("rigidity") ? part.number("rigidity") : part.number_or("stiffness", 0),
          .damping = part.has("damping_ratio") ? part.number("damping_ratio") : part.number("damping"),
          .is_per_strain = part.has("rigidity"),
          .is_ratio = part.has("damping_ratio"),
          .rayleigh = part.stiffness_damping()};
}

/// 2·√μ, with μ the ends' reduced mass along the link as drawn: damping = ratio · this · √k.
double critical_factor(PartBuilder& part, const Path& path) {
  // A link within a hundredth of a radian of square to all that can move has no motion for a ratio to refer to.
  constexpr double least_share = 1e-4;
  const Model& model = part.model();
  const std::vector<Attachment>& points = path.points;
  double unlocked = 0, inverse = 0, free_share = 0;
  for (const auto& [end, next] : {std::pair{&points[0], &points[1]}, std::pair{&points.back(), &points.end()[-2]}}) {
    const double own = 1 / part.mass_of(end->node);
    if (own == 0) continue;
    const auto is_free = model.is_free.begin() + end->first;
    double share = 1;
    if (std::count(is_free, is_free + model.dimensions, 0) > 0) {
      const Vector<double> along = path.axis.empty() ? Pair<double>(part.build().drawn(), *end, *next).direction()
                                                     : Vector<double>(path.axis.data(), model.dimensions);
      share = 0;
      for (int axis = 0; axis < model.dimensions; ++axis) share += is_free[axis] * along[axis] * along[axis];
    }
    unlocked += own;
    inverse += share * own;
    free_share += share;
  }
  if (unlocked > 0) return 2 / std::sqrt(free_share > least_share ? inverse : unlocked);
  // A generator's fixed face has such links, and they can do nothing.
  if (part.entry().node_with) return 0;
  part.fail("damping_ratio", "neither end has a mass for the ratio to refer to. Give \"damping\" in N·s/m.");
}

void check_rest_length(PartBuilder& part, double rest_length, bool is_per_strain) {
  if (part.has("break_strain") && rest_length == 0)
    part.fail("break_strain", R"(a link of no rest length has no strain. Use "break_extension".)");
  if (is_per_strain && rest_length <= 0)
    part.fail("rest_length",
              "\"rigidity\" is per unit strain, so it needs a rest_length above zero. Give one, or use \"stiffness\".");
  if (rest_length < 0 && !part.has("axis"))
    part.fail("rest_length", "it is negative. Give zero or more, or add an \"axis\".");
}

/// A length has no sign without an axis, so a muscle stops at zero.
Signal read_rest_length(PartBuilder& part) {
  const Signal rest_length = part.signal("rest_length");
  if (rest_length.formula() != nullptr && !part.has("axis")) part.model().formulas.back().minimum = 0;
  return rest_length;
}

bool can_break(PartBuilder& part) {
  return part.has("break_force") || part.has("break_extension") || part.has("break_strain");
}

int side_of(PartBuilder& part) {
  const std::string acts = part.text("acts");
  return acts == "tension" ? 1 : acts == "compression" ? -1 : 0;
}

/// Its kind goes by what is written and not by its values, which a change may make finite.
LinkLaw read_law(PartBuilder& part, double stiffness) {
  const LinkLaw law{.kind = {side_of(part), part.has("elastic_limit"), part.has("yield_force"), can_break(part)},
                    .elastic_limit = part.number_or("elastic_limit", INFINITY),
                    .stiffness_beyond = part.number_or("stiffness_beyond", 0),
                    .yield_force = part.number_or("yield_force", INFINITY),
                    .hardening = part.number_or("hardening", 0),
                    .break_force = part.number("break_force"),
                    .break_extension = part.number("break_extension"),
                    .break_strain = part.number("break_strain")};
  if (law.kind.yields && stiffness == 0)
    part.fail("yield_force", "a spring of no stiffness cannot yield. Give it a stiffness.");
  if (law.kind.side < 0 && law.kind.has_limit)
    part.fail("elastic_limit",
              "the limit is on stretching, and this spring acts in compression only. Remove one of the two.");
  return law;
}

/// All but the law.
Spring read_link(PartBuilder& part, Path path) {
  const double drawn = part.drawn_length(path);
  return {.path = std::move(path),
          .rest_length = part.has("rest_length") ? read_rest_length(part) : drawn,
          .activation = Activation::read(part, can_break(part)),
          .side = side_of(part),
          .break_force = part.number("break_force"),
          .break_extension = part.number("break_extension"),
          .break_strain = part.number("break_strain")};
}

void add_link(PartBuilder& part, Spring spring) {
  if (part.has("law") && part.stiffness_damping() > 0)
    part.warn("law",
              R"(it has no stiffness for Rayleigh's damping to follow. Give it "damping", and "rayleigh": false.)");
  if (spring.rest_length.formula() == nullptr)
    check_rest_length(part, spring.rest_length.constant(), spring.is_per_strain);
  // By what is written and not by its value, which a change may make finite.
  if (spring.side != 0 || part.has("elastic_limit") || part.has("yield_force"))
    spring.first_discrete = part.add_discrete({Spring::undecided, 1, 0, 0, 0, 0, INFINITY});
  if (DrawnLink* link = part.drawn_link(); link != nullptr && part.has("yield_force"))
    link->plastic = spring.first_discrete + Spring::plastic;
  part.add_link_surface(spring.path);
  // A one-sided link's damper sees the rest length's rate, which may take an acceleration.
  if (const Formula* formula = spring.rest_length.formula(); formula != nullptr && spring.side != 0)
    part.model().has_feedback |= formula->has_slope_in(&Probe::reads_velocity);
  part.add(spring);
  add_pulley_stops(part, spring.path, spring.activation);
}

void build_general(PartBuilder& part, Path path) {
  const LinearSpring constants = read_constants(part);
  Spring spring = read_link(part, std::move(path));
  spring.law = part.law("law", {"extension", "rate", "length"});
  spring.stiffness = constants.stiffness;
  spring.damping = constants.damping * (constants.is_ratio ? critical_factor(part, spring.path) : 1);
  spring.is_per_strain = constants.is_per_strain;
  spring.is_ratio = constants.is_ratio;
  spring.proportional = ProportionalDamping::read(part);
  if (part.has("loss_factor") && part.has("law"))
    part.fail("loss_factor", R"(a law has no stiffness for it to refer to. Give a "stiffness".)");
  const LinkLaw law = read_law(part, spring.stiffness);
  spring.elastic_limit = law.elastic_limit;
  spring.stiffness_beyond = law.stiffness_beyond;
  spring.yield_force = law.yield_force;
  spring.hardening = law.hardening;
  add_link(part, std::move(spring));
}

void build_spring(PartBuilder& part) {
  Path path = part.path();
  const Attachment &a = path.points.front(), &b = path.points.back();
  const char* obstacle = !a.at.empty() ? "a" : !b.at.empty() ? "b" : LinearSpring::obstacle(part, part.type(), false);
  if (obstacle != nullptr) {
    if (part.label().ordinal == 0) part.model().note_untuned(part.label().part, obstacle);
    return build_general(part, std::move(path));
  }
  const LinearSpring linear = LinearSpring::read(part);
  part.require_sound();
  part.add_link_surface(path);
  linear.add(part, part.label(), a.node, b.node, part.drawn_length(path));
}

Fields elastic_fields() {
  return Fields{
             number("stiffness", "N/m", "Force per metre of extension.").non_negative().excludes({"rigidity", "law"}),
             number("rigidity", "N", "Force per unit strain: EA of a bar.").non_negative().excludes({"law"}),
             number("damping_ratio", "1", "ζ, for a damping of 2ζ√(k·μ), with μ the ends' reduced mass.")
                 .non_negative()
                 .excludes({"damping", "law"}),
             number("elastic_limit", "m", "The extension past which `stiffness_beyond` applies.")
                 .non_negative()
                 .or_infinite()
                 .needs({"stiffness_beyond"})
                 .excludes({"law", "yield_force"}),
             number("stiffness_beyond", "N/m", "The force goes on from the limit at this slope.")
                 .non_negative()
                 .needs({"elastic_limit"}),
             number("yield_force", "N", "The force at which it starts to flow.")
                 .positive()
                 .or_infinite()
                 .excludes({"law"}),
             number("hardening", "1", "The slope after yield, as a share of the stiffness.")
                 .between(0, 1)
                 .otherwise("0")
                 .needs({"yield_force"}),
         } +
         loss_fields();
}

Fields link_fields(bool only_pulls) {
  Field acts =
      field("acts", Kind::choice, "", "One-sided, it acts only while its extension and its force have that sign.");
  return Fields{
             number("damping", "N·s/m", "Along the link only.").non_negative().otherwise("0"),
             field("law", Kind::law, "N", "The force, as an expression of `extension`, `rate`, `length` and `t`."),
             number("rest_length", "m", "A signal makes a muscle.").signal().otherwise_as("as drawn"),
             field("axis", Kind::vector, "1", "A fixed direction, along which the length is measured with its sign.")
                 .as(Role::direction)
                 .starting()
                 .excludes({"via"}),
             only_pulls ? std::move(acts).one_of({"tension"}).otherwise(R"("tension")")
                        : std::move(acts).one_of({"both", "tension", "compression"}).otherwise(R"("both")"),
             break_force_field(),
             number("break_extension", "m", "Likewise for its extension.")
                 .positive()
                 .or_infinite()
                 .otherwise(R"("inf")"),
             number("break_strain", "1", "Likewise for its extension over its rest length.")
                 .positive()
                 .or_infinite()
                 .otherwise(R"("inf")"),
             rayleigh_field(),
             attached_field(),
             collide_field(),
             via_field(),
         } +
         solid_fields() + coil_fields(true);
}

PartType link_type(const char* name, const char* summary, const char* details, const Fields& fields) {
  return {.declaration = {.type = name,
                          .group = "Springs",
                          .summary = summary,
                          .details = details,
                          .fields = end_fields() + fields,
                          .outputs = {{"length", "m", "From `a` to `b`."},
                                      {"extension", "m", "length − rest_length."},
                                      {"rate", "m/s", "Of the length."},
                                      {"force", "N", "Positive in tension."},
                                      {"energy", "J", "Stored; a `law` stores none."}},
                          .events = {"taut", "slack", "yield", "break", "inside_out"}},
          .build = build_spring};
}

}  // namespace

const char* LinearSpring::obstacle(PartBuilder& part, const PartDeclaration& type, bool with_laws) {
  const auto first_of = [&](std::initializer_list<const char*> names) {
    const auto* const found = ranges::find_if(names, [&](const char* name) { return part.has(name); });
    return found != names.end() ? *found : nullptr;
  };
  if (type.type != "spring" && type.type != "damper" && (type.type != "elastic" || !with_laws)) return "type";
  if (const char* field = first_of({"law", "axis", "attached", "via", "loss_factor"})) return field;
  if (part.varies("rest_length") && (!with_laws || part.has("rigidity"))) return with_laws ? "rigidity" : "rest_length";
  if (with_laws) return nullptr;
  if (part.has("acts") && !part.says("acts", "both")) return "acts";
  return first_of({"elastic_limit", "yield_force", "break_force", "break_extension", "break_strain"});
}

LinearSpring LinearSpring::read(PartBuilder& part) {
  LinearSpring spring = read_constants(part);
  spring.law = read_law(part, spring.stiffness);
  if (part.has("rest_length") && !part.varies("rest_length")) spring.rest_length = part.number("rest_length");
  return spring;
}

void LinearSpring::add(PartBuilder& part, Label label, int a, int b, double drawn_length) const {
  const double rest = rest_length.value_or(drawn_length);
  if (rest <= 0 && law.kind.muscle < 0) check_rest_length(part, rest, is_per_strain);
  const double per_metre = is_per_strain ? stiffness / rest : stiffness;
  Model& model = part.model();
  const double factor =
      is_ratio ? critical_factor(part, {{model.centre_of(a), model.centre_of(b)}}) * std::sqrt(per_metre) : 1;
  model.linear->add(label, a, b, per_metre, damping * factor + rayleigh * per_metre, rest, law,
                    law.kind.has_state() ? part.add_link_state(label) : -1);
}

void add_spring(PartBuilder& part, std::shared_ptr<const ElasticLaw> law) {
  Spring spring = read_link(part, part.path());
  spring.elastic_law = std::move(law);
  spring.damping = part.number("damping");
  add_link(part, std::move(spring));
}

PartType spring_type_with(const char* name, const char* summary, const char* details, const Fields& law_fields,
                          void (*build)(PartBuilder&)) {
  Fields shared = link_fields(false);
  std::erase_if(shared,
                [](const Field& declared) { return declared.kind == Kind::law || declared.name == "rayleigh"; });
  PartType type = link_type(name, summary, details, law_fields + shared);
  type.declaration.outputs.back().help = "Stored.";
  std::erase(type.declaration.events, "yield");
  type.build = build;
  return type;
}

PartType spring_type() {
  return link_type(
      "spring", "A spring with a damper along it.",
      "`force = attached · (elastic force + damping · rate)`, positive in tension. Yield is bilinear, with kinematic "
      "hardening; a one-sided spring yields on its acting side only, and goes slack at its permanent set. A repeated "
      "yield that starts at a crawl is reported once it has flowed by 1e-4 of the elastic range.",
      elastic_fields() + link_fields(false));
}

PartType damper_type() { return link_type("damper", "A spring with damping alone.", "", link_fields(false)); }

PartType elastic_type() {
  return link_type("elastic", "A spring that pulls when stretched and never pushes.", "",
                   elastic_fields() + link_fields(true));
}

}  // namespace hooke

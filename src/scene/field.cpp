#include "scene/field.hpp"

#include "base/ranges.hpp"
#include "math/vector.hpp"

namespace hooke {

using Kind = Field::Kind;

Field field(const char* name, Field::Kind kind, const char* unit, const char* help) {
  return {.name = name, .kind = kind, .unit = unit, .help = help};
}

bool PartDeclaration::exists_in(int count) const { return dimensions.empty() || ranges::contains(dimensions, count); }

std::string PartDeclaration::dimensions_in_words() const {
  return !exists_in(3) ? "two" : exists_in(2) ? "two or three" : "three";
}

Field number(const char* name, const char* unit, const char* help) {
  return field(name, Field::Kind::number, unit, help);
}

Fields operator+(Fields first, const Fields& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

namespace {

Fields parameter_fields() {
  return {
      number("value", "any", "A number, a number with a unit, or an expression of other parameters.")
          .or_infinite()
          .required(),
      number("min", "any", "The slider's low end.").needs({"max"}),
      number("max", "any", "The slider's high end."),
      field("key", Kind::text, "", "Holds the parameter at `max` while this key is down.").needs({"max"}),
  };
}

Fields table_fields() {
  return {
      field("points", Kind::points, "any", "The [x, y] pairs, with x rising. A repeated x is a jump.")
          .excludes({"file"}),
      field("file", Kind::text, "",
            "A CSV file, a PEER record (`.AT2`, `.VT2`, `.DT2`), an ESM record or a thrust curve (`.eng`, `.rse`), "
            "relative to the "
            "scene."),
      field("x", Kind::column, "", "The argument's column.")
          .otherwise_as("the time, or else the first")
          .needs({"file"}),
      field("y", Kind::column, "", "The value's column.").otherwise_as("the first after the argument").needs({"file"}),
      field("x_unit", Kind::text, "", R"(The unit of the file's arguments; `"1"` takes them as written.)")
          .otherwise_as("the file's")
          .needs({"file"}),
      field("y_unit", Kind::text, "", "Likewise, of its values.").otherwise_as("the file's").needs({"file"}),
      number("dt", "s", "The step of a record without times.").positive().starting().needs({"file"}).excludes({"x"}),
      field("motor", Kind::text, "", "The name of one, in a file of several thrust curves.").needs({"file"}),
      field("interpolate", Kind::choice, "",
            "`step` holds each point's value until the next; `cubic` is a natural spline.")
          .one_of({"linear", "step", "cubic"})
          .otherwise(R"("linear")"),
      field("outside", Kind::choice, "", "The value beyond the points.")
          .one_of({"hold", "zero", "extend", "repeat"})
          .otherwise(R"("hold")"),
  };
}

Fields state_fields() {
  return {
      number("start", "any", "Its value at the start.").otherwise("0").starting(),
      number("rate", "any", "Its derivative by time. It may use any output, and the state itself.").signal().required(),
  };
}

Fields air_fields() {
  return {
      number("density", "kg/m^3", R"(It may use `height`. `"standard"` is the U.S. Standard Atmosphere of 1976.)")
          .non_negative()
          .signal()
          .one_of({"standard"})
          .otherwise("1.225"),
      number("altitude", "m", "Of the origin above the sea, in the standard atmosphere.").otherwise("0"),
      field("wind", Kind::vector, "m/s", "The air's velocity. It may use `height`.").signal().otherwise_as("still"),
  };
}

Fields damping_fields() {
  return {
      number("ratio", "1", "To critical damping, at both frequencies.")
          .non_negative()
          .needs({"at"})
          .excludes({"mass", "stiffness"}),
      field("at", Kind::numbers, "Hz", "Two frequencies.").positive().needs({"ratio"}),
      number("mass", "1/s", "Instead, α: the damping of each node per unit of its mass and inertia.")
          .non_negative()
          .otherwise("0"),
      number("stiffness", "s", "And β: that of each spring per unit of its stiffness.").non_negative().otherwise("0"),
      field("relative_to", Kind::node, "", "What α acts against, such as a shaken ground.").otherwise_as("the world"),
  };
}

Fields change_fields() {
  return {
      field("id", Kind::text, "", "Its name in the events."),
      number("at", "s", "When it happens.").non_negative().or_infinite().excludes({"when"}),
      field("when", Kind::text, "",
            "A condition on `t`, parameters and outputs. The change happens when it becomes true."),
      field("set", Kind::map, "any", "Parameters and their new values, which may use `t` and outputs."),
      field("stop", Kind::flag, "", "Ends the run.").otherwise("false"),
  };
}

Fields run_fields() {
  return {
      number("until", "s", "The end of the run.").non_negative().otherwise("10"),
      number("sample", "s", "The time between rows.").positive().otherwise_as("`until`/1000"),
      field("method", Kind::choice, "", "The integrator.")
          .one_of({"auto", "dop853", "radau", "verlet", "realtime", "rk4", "euler"})
          .otherwise(R"("auto")"),
      number("step", "s", "The step of a fixed-step method.").positive(),
      number("tolerance", "1", "The error allowed per step, relative to the size of the motion.")
          .between(1e-14, 0.1)
          .otherwise("1e-6"),
      field("start", Kind::choice, "", "The starting pose.")
          .one_of({"as_drawn", "equilibrium"})
          .otherwise(R"("as_drawn")"),
      field("threads", Kind::integer, "1", "Threads for the tuned path, and for a heap.")
          .between(1, 1024)
          .otherwise_as("all cores"),
  };
}

}  // namespace

const Fields& scene_fields() {
  static const Fields fields = {
      field("hooke", Kind::integer, "1", "The format version.").between(1, 2).required(),
      field("$schema", Kind::text, "", "For text editors; not read."),
      field("name", Kind::text, "", "Free text."),
      field("description", Kind::text, "", "Free text."),
      field("dimensions", Kind::integer, "1", "Of space.").between(1, most_dimensions).otherwise("2").starting(),
      field("gravity", Kind::vector, "m/s^2", "Its acceleration.").signal().otherwise_as("zero"),
      field("air", Kind::object, "", "What drag, parachutes, fins and balloons move in.").having(air_fields()),
      field("damping", Kind::object, "", "Rayleigh's damping of the whole machine.").having(damping_fields()),
      number("impact_time", "s", "A rigid impact counts as a force of its impulse over this time.")
          .positive()
          .otherwise("0.001"),
      field("parameters", Kind::map, "any", "Named values for expressions.").having(parameter_fields()),
      field("tables", Kind::map, "", "Named functions of one argument.").having(table_fields()),
      field("signals", Kind::map, "any", "Named expressions of `t`, outputs, states and other signals.").signal(),
      field("states", Kind::map, "", "Named values that are integrated with the motion.").having(state_fields()),
      field("parts", Kind::parts, "", "The machine.").required(),
      field("changes", Kind::objects, "", "Things that happen once during the run.").having(change_fields()),
      field("run", Kind::object, "", "How to simulate it.").having(run_fields()),
      field("record", Kind::names, "", "The outputs to write, or expressions of them.")
          .otherwise_as("the moving nodes' positions; with over 100 nodes, the energies"),
      field("view", Kind::anything, "", "The editor's camera and plots; kept and not read."),
  };
  return fields;
}

}  // namespace hooke

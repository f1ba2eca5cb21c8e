#include "parts/registry.hpp"

#include "compile/part_builder.hpp"

// A new part adds its name here, and defines NAME_type() in a file of its own.
// clang-format off
#define HOOKE_FOR_EACH_PART(DO) \
  DO(particle) DO(body) DO(wheel) DO(anchor) \
  DO(spring) DO(damper) DO(elastic) DO(torsion_spring) DO(bend) DO(mount) DO(bushing) \
  DO(rod) DO(string) DO(pin) DO(weld) DO(hinge) DO(slider) DO(universal) DO(gear) DO(coupling) DO(friction) \
  DO(force) DO(rocket) DO(parachute) DO(fin) DO(balloon) DO(motor) DO(gas) \
  DO(ground) DO(water) DO(clearance) \
  DO(chain) DO(lattice) DO(mesh)
// clang-format on

namespace hooke {

#define HOOKE_DECLARE(name) PartType name##_type();
HOOKE_FOR_EACH_PART(HOOKE_DECLARE)

namespace {

/// A generator's `link` may be any part that has a length.
std::vector<PartType> with_link_choices(std::vector<PartType> types) {
  std::vector<std::string> links;
  for (const PartType& type : types)
    for (const OutputDeclaration& output : type.declaration.outputs)
      if (output.name == "length") links.push_back(type.declaration.type);
  for (PartType& type : types)
    for (Field& declared : type.declaration.fields)
      if (declared.kind == Field::Kind::link) declared.choices = links;
  return types;
}

}  // namespace

const std::vector<PartType>& part_types() {
#define HOOKE_MAKE(name) name##_type(),
  static const std::vector<PartType> types = with_link_choices({HOOKE_FOR_EACH_PART(HOOKE_MAKE)});
  return types;
}

const std::vector<PartDeclaration>& part_declarations() {
  static const std::vector<PartDeclaration> declarations = [] {
    std::vector<PartDeclaration> all;
    for (const PartType& type : part_types()) all.push_back(type.declaration);
    return all;
  }();
  return declarations;
}

}  // namespace hooke

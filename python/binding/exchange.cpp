// Models from other tools, and units for them.

#include "binding.hpp"
#include "hooke/fmu.hpp"
#include "hooke/import.hpp"
#include "hooke/results.hpp"

namespace hooke::python {
namespace {

using Paths = std::vector<std::filesystem::path>;

nb::tuple imported(const Paths& files, const std::string& up, std::optional<double> scale, const std::string& as,
                   const std::string& pin, std::optional<double> mass, std::optional<double> stiffness,
                   const Texts& parts, const std::string& base, const Texts& joints, const Texts& values, bool hold,
                   const std::vector<double>& velocity) {
  ImportOptions options{up, scale, as, pin, mass, stiffness, parts, base, {}, hold, velocity};
  for (std::size_t i = 0; i < joints.size(); ++i) options.pose[joints[i]] = values.at(i);
  const Imported model = unlocked([&] { return import_model(files, options); });
  return nb::make_tuple(text(model.json), diagnostics(model.left_out), diagnostics(model.assumed),
                        diagnostics(model.warnings),
                        list_of(model.parts, [](const Imported::Part& part) { return text(part.name); }));
}

nb::list write_fmu(const Scene& scene, const nb::dict& given, const Texts& inputs, const std::filesystem::path& file,
                   Paths sources) {
  const RunOptions options = run_options(given);
  return diagnostics(unlocked([&] {
    Fmu fmu = export_fmu(scene, options, inputs);
    sources.insert(sources.end(), fmu.files.begin(), fmu.files.end());
    Destinations destinations({file}, sources);
    destinations.save(file, fmu.bytes);
    destinations.close();
    return std::move(fmu.warnings);
  }));
}

}  // namespace

void bind_exchange(nb::module_& module) {
  const auto any = nb::arg();
  const auto or_none = nb::arg().none();
  module.def("import_model", &imported, any, any, or_none, any, any, or_none, or_none, any, any, any, any, any, any);
  module.def("export_fmu", &write_fmu);
}

}  // namespace hooke::python

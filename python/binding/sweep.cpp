#include <algorithm>
#include <cmath>
#include <set>

#include "binding.hpp"
#include "hooke/report.hpp"

namespace hooke::python {
namespace {

/// Rows of a sweep, as hooke._sweep.Rows has them.
class Rows {
 public:
  explicit Rows(const Sweep& sweep) : width_(sweep.parameters().size() + sweep.measures().size()) {}

  void add(const SweepRow& row) {
    runs_.push_back(row.run);
    numbers_.insert(numbers_.end(), row.parameters.begin(), row.parameters.end());
    numbers_.insert(numbers_.end(), row.measures.begin(), row.measures.end());
    numbers_.resize(runs_.size() * width_, NAN);
    if (row.stopped) stopped_.push_back(row.run);
    if (!row.failure.empty()) failures_.emplace_back(row.run, row.failure);
    for (const Diagnostic& warning : row.warnings)
      if (places_.insert(Diagnostic{warning.file, warning.line, warning.part, warning.field, ""}.text()).second)
        warnings_.push_back(warning);
  }

  nb::tuple take() {
    nb::dict failures;
    for (const auto& [run, reason] : failures_) failures[nb::cast(run)] = text(reason);
    return nb::make_tuple(array(std::move(runs_)), array(std::move(numbers_)), failures, diagnostics(warnings_),
                          array(std::move(stopped_)));
  }

 private:
  std::size_t width_;
  std::vector<std::int64_t> runs_, stopped_;
  std::vector<double> numbers_;
  std::vector<std::pair<std::int64_t, std::string>> failures_;
  std::vector<Diagnostic> warnings_;
  std::set<std::string> places_;
};

Sweep plan_sweep(const Scene& scene, const Texts& vary, const Texts& random, std::int64_t runs, std::uint64_t seed,
                 const Texts& measures, const nb::dict& given) {
  const SweepOptions options = {vary, random, runs, seed, measures, run_options(given)};
  return unlocked([&] { return Sweep(scene, options); });
}

nb::tuple some_rows(const Sweep& sweep, std::int64_t first, std::int64_t end) {
  Rows rows(sweep);
  Watch(nb::none()).complete([&](const KeepGoing& keep_going) {
    for (std::int64_t run = first; run < end && keep_going(0); ++run) rows.add(sweep.row(run));
  });
  return rows.take();
}

nb::tuple all_rows(const Sweep& sweep, nb::handle progress) {
  Rows rows(sweep);
  const nb::object error = Watch(progress).attempt(
      [&](const KeepGoing& keep_going) { sweep.run([&](const SweepRow& row) { rows.add(row); }, keep_going); });
  return nb::make_tuple(rows.take(), error);
}

nb::object sweep_page(const Sweep& sweep, const Scene& scene, const std::vector<std::int64_t>& runs,
                      const Matrix& numbers, const std::map<std::int64_t, std::string>& failures, const Texts& warnings,
                      const std::vector<std::int64_t>& stopped, const std::string& command) {
  return text(unlocked([&] {
    SweepReport report(sweep, scene);
    for (std::size_t i = 0; i < std::min(runs.size(), numbers.shape(0)); ++i) {
      const double *first = numbers.data() + i * numbers.shape(1), *middle = first + sweep.parameters().size();
      SweepRow row = {.run = runs[i], .parameters = {first, middle}};
      row.stopped = std::binary_search(stopped.begin(), stopped.end(), row.run);
      if (const auto failure = failures.find(row.run); failure != failures.end())
        row.failure = failure->second;
      else
        row.measures.assign(middle, first + numbers.shape(1));
      if (i == 0)
        for (const std::string& warning : warnings) row.warnings.push_back({"", 0, "", "", warning});
      report.add(row);
    }
    return report.page(command);
  }));
}

nb::list columns_of(const std::vector<SweepColumn>& columns) {
  return list_of(columns, [](const SweepColumn& one) { return nb::make_tuple(one.name, one.unit); });
}

}  // namespace

void bind_sweep(nb::module_& module) {
  module.def("sweep", &plan_sweep);
  nb::class_<Sweep>(module, "Sweep")
      .def("size", &Sweep::size)
      .def("has_stop", &Sweep::has_stop)
      .def("grid", &Sweep::grid)
      .def("parameters", [](const Sweep& sweep) { return columns_of(sweep.parameters()); })
      .def("files",
           [](const Sweep& sweep) {
             return list_of(sweep.parameters(), [](const SweepColumn& one) { return list_of(one.files, text); });
           })
      .def("measures", [](const Sweep& sweep) { return columns_of(sweep.measures()); })
      .def("warnings", [](const Sweep& sweep) { return diagnostics(sweep.warnings()); })
      .def("rows", &some_rows)
      .def("run", &all_rows, nb::arg().none())
      .def("page", &sweep_page);
}

}  // namespace hooke::python

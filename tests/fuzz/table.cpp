#include <algorithm>
#include <cmath>

#include "hooke/error.hpp"
#include "hooke/response.hpp"
#include "scene/expression/table.hpp"
#include "scene/files/delimited_file.hpp"
#include "scene/files/obj_file.hpp"
#include "scene/files/table_file.hpp"
#include "target.hpp"

namespace hooke::fuzz {
namespace {

void read_points(const std::filesystem::path& file, const TableRequest& request = {}) {
  const TablePoints points = read_table_file(file, request);
  const auto is_finite = [](double value) { return std::isfinite(value); };
  require(points.x.size() >= 2 && points.x.size() == points.y.size(), "a table has two points or more");
  require(std::is_sorted(points.x.begin(), points.x.end()), "x rises");
  require(std::all_of(points.x.begin(), points.x.end(), is_finite) &&
              std::all_of(points.y.begin(), points.y.end(), is_finite),
          "the points are finite");
  const Table curve(points.x, points.y, Table::Interpolate::cubic, Table::Outside::repeat);
  for (const double x : {-1e300, -1.0, 0.5, points.x.back(), 1e18}) (void)curve(x);
}

void read_named_columns(const std::filesystem::path& file) {
  const DelimitedFile sheet = DelimitedFile::read(file, {"id", "x", "y", "z", "mass"});
  const std::size_t column = sheet.find_column("x").value_or(0);
  for (std::size_t row = 0; row < sheet.rows(); ++row) require(std::isfinite(sheet.number(row, column)), "x is finite");
}

void read_mesh(const std::filesystem::path& file) {
  const ObjMesh mesh = read_obj_file(file);
  for (const auto& [from, to] : mesh.edges)
    require(from >= 0 && from < to && to < std::ssize(mesh.vertices), "an edge joins two vertices");
}

void read_density(const std::filesystem::path& file) {
  const Psd psd = Psd::load(file);
  require(std::is_sorted(psd.frequencies_hz.begin(), psd.frequencies_hz.end()), "the frequencies rise");
  for (const double frequency : psd.frequencies_hz) require(!(psd.at(frequency) < 0), "a density is not negative");
  (void)psd.rms();
}

}  // namespace

/// The input's first byte picks the reader.
void table(std::string_view input) {
  if (input.empty()) return;
  const std::string_view bytes = input.substr(1);
  switch (input[0]) {
    case 'A': return read_points(saved("record.AT2", bytes));
    case 'E': return read_points(saved("motor.eng", bytes));
    case 'M': return read_points(saved("motors.eng", bytes), {.motor = "X20"});
    case 'R': return read_points(saved("motor.rse", bytes));
    case 'S': return read_points(saved("record.csv", bytes), {.y = {.wanted = "m/s^2"}, .dt = 0.01});
    case 'P': return read_density(saved("psd.csv", bytes));
    case 'N': return read_named_columns(saved("nodes.csv", bytes));
    case 'O': return read_mesh(saved("mesh.obj", bytes));
    default: return read_points(saved("table.csv", bytes));
  }
}

}  // namespace hooke::fuzz

#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "hooke/import.hpp"
#include "scene/json/value_builder.hpp"

namespace hooke::importing {

using Point = std::array<double, 3>;
using Paths = std::vector<std::filesystem::path>;

double distance(const Point& a, const Point& b);
/// To three figures, for a value that is only a choice of ours.
double rounded(double value);
/// The axis that `options.up` names, or `otherwise`.
int up_axis(const ImportOptions& options, int otherwise);

struct Place {
  std::string file;
  int line = 0;

  [[noreturn]] void refuse(std::string message) const;
};

/// Remarks to the user. One that is made again is counted, and keeps its first place.
class Remarks {
 public:
  void add(const Place& place, const std::string& message);
  [[nodiscard]] std::vector<Diagnostic> list() const;

 private:
  std::vector<std::pair<Diagnostic, int>> remarks_;
  std::map<std::string, std::size_t> numbers_;
};

/// A scene being written. Its parts are kept as text, which takes a tenth of the memory.
class Draft {
 public:
  int dimensions = 3;
  Value parameters = json_object({}), run = json_object({});
  std::vector<std::string> record;
  bool starts_at_equilibrium = false;
  std::string step_factor;  ///< how a fixed step is to follow the parameters
  Remarks left_out, assumed, warnings;
  Paths more_files;                   ///< that the model names, and were read
  std::vector<Imported::Part> parts;  ///< of a JBeam vehicle

  /// An id that is not in use and that an expression can name. `prefix` goes before a digit.
  std::string new_id(std::string_view wanted, std::string_view prefix);
  [[nodiscard]] Value vector(const Point& point) const;

  void add_part(const Value& part);
  void add_node(const Value& part);
  void add_link(const Value& part);
  void add_gravity(int up) { up_ = up; }
  /// Level, across the axis of gravity.
  void add_ground(double height, double friction);

  /// Of every node so far that can move. It goes through parameters, so that it can be changed in one place.
  void set_velocity(const std::vector<double>& velocity);

  [[nodiscard]] Imported finish(const Paths& files) const;

 private:
  std::string parts_;
  struct MovingNode {
    std::size_t end;  ///< of its text, at the closing brace
    std::string locked_axes;
  };
  std::vector<MovingNode> moving_;
  std::unordered_map<std::string, int> ids_{{"energy", 1}, {"momentum", 1}};  ///< with the number of the last copy
  std::int64_t nodes_ = 0, links_ = 0;
  int up_ = -1;
};

/// `{"type": type, "id": id}`, without the id if that is empty.
Value new_part(const char* type, const std::string& id = "");
/// Drawn as a bar: it stands for a beam or a thread, not a coil.
Value new_spring(const std::string& id, const std::string& a, const std::string& b);
template <class T>
void put(Value& object, const char* key, const T& content) {
  add_member(object, key, json_of(content));
}

Draft draft_obj(const std::filesystem::path& file, const ImportOptions& options);
Draft draft_jbeam(const Paths& files, const ImportOptions& options);
Draft draft_urdf(const std::filesystem::path& file, const ImportOptions& options);
Draft draft_structure(const Paths& files, const ImportOptions& options);

}  // namespace hooke::importing

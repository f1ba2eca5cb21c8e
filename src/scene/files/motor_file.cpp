#include "scene/files/motor_file.hpp"

#include <vector>

#include "base/format.hpp"
#include "base/suggest.hpp"
#include "scene/text/text_scan.hpp"
#include "scene/text/xml_file.hpp"

namespace hooke {
namespace {

using namespace text_scan;

struct Motor {
  std::string name, maker;
  int line = 0;
  double propellant_mass = 0, loaded_mass = 0;
};

std::vector<std::string> names_of(const std::vector<Motor>& motors) {
  std::vector<std::string> names;
  names.reserve(motors.size());
  for (const Motor& motor : motors) names.push_back(motor.name);
  return names;
}

std::string some_of(const std::vector<Motor>& motors) {
  constexpr std::size_t most_shown = 20;
  std::vector<std::string> shown;
  for (const Motor& motor : motors)
    if (shown.size() <= most_shown) shown.push_back(shown.size() < most_shown ? excerpt(motor.name) : "more");
  return listed(shown, "and");
}

std::size_t chosen_motor(const std::vector<Motor>& motors, const std::string& wanted, const std::string& file) {
  if (wanted.empty() && motors.size() == 1) return 0;
  if (wanted.empty())
    refuse(file, motors[1].line,
           formatted(R"(a second motor starts here. Pick one with the table's "motor": the file has {}.)",
                     some_of(motors)));
  const std::string lower = lower_case(trimmed(wanted));
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < motors.size(); ++i)
    if (lower_case(motors[i].name) == lower || lower_case(motors[i].maker + " " + motors[i].name) == lower)
      found.push_back(i);
  if (found.empty())
    refuse(file, motors[0].line,
           formatted("there is no motor {}. The file has {}.{}", excerpt(wanted), some_of(motors),
                     did_you_mean(wanted, names_of(motors))));
  if (found.size() == 1) return found[0];
  const Motor &first = motors[found[0]], &second = motors[found[1]];
  refuse(file, second.line,
         formatted("this motor and that on line {} both go by {}. {}", first.line, excerpt(wanted),
                   first.maker == second.maker
                       ? "Rename one of them."
                       : formatted("Put the maker first, as in {}.", excerpt(second.maker + " " + second.name))));
}

/// Gathers one motor's points.
class Curve {
 public:
  Curve(const std::vector<Motor>& motors, std::size_t which, const std::string& file)
      : file_(file), line_(motors[which].line) {
    points_ = {.x = {0},
               .y = {0},
               .x_source = {.title = "its times", .heading = {"time", "s"}, .line = line_},
               .y_source = {.title = "the thrust of " + excerpt(motors[which].name),
                            .heading = {"thrust", "N"},
                            .line = line_},
               .motors = names_of(motors),
               .propellant_mass = motors[which].propellant_mass,
               .loaded_mass = motors[which].loaded_mass};
  }

  void add(std::string_view time_text, std::string_view thrust_text, int line) {
    const double time = number_in(time_text, line), thrust = number_in(thrust_text, line);
    if (time != 0 || thrust != 0 || points_.x.size() > 1) points_.add(time, thrust, file_, line);
  }

  TablePoints finish() {
    const std::size_t count = points_.x.size();
    if (points_.x.back() == 0) refuse(file_, line_, "there is no thrust curve. Give the motor times and thrusts.");
    if (points_.y.back() != 0 && points_.x[count - 1] == points_.x[count - 2])
      points_.y.back() = 0;
    else if (points_.y.back() != 0)
      points_.add(points_.x.back(), 0, file_, line_);
    return std::move(points_);
  }

 private:
  [[nodiscard]] double number_in(std::string_view word, int line) const {
    if (const auto value = parse_number(word)) return *value;
    refuse(file_, line,
           formatted("{} is not a finite number. Write a plain number such as -1.5 or 2e-3.", excerpt(word)));
  }

  const std::string& file_;
  int line_;
  TablePoints points_;
};

std::vector<std::string_view> before_comment(std::string_view line) { return words_of(line.substr(0, line.find(';'))); }

/// Name, diameter, length, delays, propellant mass, total mass and maker.
bool is_rasp_header(const std::vector<std::string_view>& words) {
  return words.size() >= 7 && parse_number(words[1]) && parse_number(words[2]) &&
         !(parse_number(words[0]) && parse_number(words[6]));
}

}  // namespace

TablePoints read_rasp(std::string_view text, const std::string& file, const std::string& motor) {
  std::vector<Motor> motors;
  std::vector<std::string_view> bodies;
  int line = 1;
  for (; !text.empty(); ++line) {
    const std::vector<std::string_view> words = before_comment(take_line(text));
    if (!words.empty() && motors.empty() && !is_rasp_header(words)) break;
    if (!is_rasp_header(words)) continue;
    motors.push_back({std::string(words[0]), std::string(words[6]), line, parse_number(words[4]).value_or(0),
                      parse_number(words[5]).value_or(0)});
    bodies.push_back(text);
  }
  if (motors.empty())
    refuse(file, line,
           "a RASP file starts with the motor's name, diameter, length, delays, propellant mass, total mass and "
           "maker. Add that line, or start this one with ; if it is a comment.");

  const std::size_t which = chosen_motor(motors, motor, file);
  Curve curve(motors, which, file);
  text = bodies[which];
  for (line = motors[which].line + 1; !text.empty(); ++line) {
    const std::string_view whole = take_line(text);
    const std::vector<std::string_view> words = before_comment(whole);
    if (is_rasp_header(words)) break;
    if (words.empty()) continue;
    if (words.size() != 2)
      refuse(file, line,
             formatted("{} is not a time and a thrust. Give two numbers with a space between, or start the line with "
                       "; if it is a comment.",
                       excerpt(trimmed(whole))));
    curve.add(words[0], words[1], line);
  }
  return curve.finish();
}

TablePoints read_rocksim(std::string_view text, const std::string& file, const std::string& motor) {
  const XmlElement document = parse_xml(text, file);
  const std::vector<const XmlElement*> engines = document.all("engine");
  if (engines.empty())
    refuse(file, 1, "there is no <engine> in the file. Give a RockSim file of motors, which has an <engine-database>.");
  std::vector<Motor> motors;
  motors.reserve(engines.size());
  for (const XmlElement* engine : engines) {
    const auto kilograms = [&](const char* grams) {
      return parse_number(engine->attribute(grams).value_or("")).value_or(0) / 1000;
    };
    motors.push_back({engine->attribute("code").value_or(""), engine->attribute("mfg").value_or(""), engine->line,
                      kilograms("propWt"), kilograms("initWt")});
  }

  const std::size_t which = chosen_motor(motors, motor, file);
  Curve curve(motors, which, file);
  for (const XmlElement* point : engines[which]->all("eng-data")) {
    const std::optional<std::string> time = point->attribute("t"), thrust = point->attribute("f");
    if (!time || !thrust)
      refuse(file, point->line, R"(this <eng-data> lacks a time or a thrust. Give both, as in t="0.5" f="12".)");
    curve.add(*time, *thrust, point->line);
  }
  return curve.finish();
}

}  // namespace hooke

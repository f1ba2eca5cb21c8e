#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "hooke/scene.hpp"
#include "hooke/simulation.hpp"

namespace hooke::cli {

/// SCENE, --set and --record, which every command that reads a scene takes, and then `others`.
std::vector<Option> scene_options(const std::vector<Option>& others = {});

/// The scene, with its parameters set.
Scene read_scene(const Arguments& arguments);

/// A path that leads to the scene, even if it comes from standard input.
std::filesystem::path scene_location(const Arguments& arguments);

/// The scene's file, and the tables and meshes that it reads. Throws `InputError` if it has problems.
std::vector<std::filesystem::path> scene_inputs(const Scene& scene, const Arguments& arguments,
                                                const RunOptions& options);

/// The names in a repeatable option's lists; `sample` is such a list, for messages.
std::vector<std::string> names_in(const Arguments& arguments, const std::string& option, std::string_view sample);

std::vector<std::string> recorded_outputs(const Arguments& arguments);

/// An option's value in SI; it may be written with a unit or as an expression.
std::optional<double> quantity_option(const Arguments& arguments, const std::string& name, std::string_view unit);

/// The values of a repeatable option's lists and ranges, in SI.
std::vector<double> values_option(const Arguments& arguments, const std::string& name, std::string_view unit);

/// The files of the argument `first`, and then those of "MORE".
std::vector<std::filesystem::path> input_files(const Arguments& arguments, std::string_view first);

/// A whole number from 1.
std::optional<std::int64_t> count_option(const Arguments& arguments, const std::string& name, std::int64_t most);

/// `options`, and those that choose how a study's runs are solved.
std::vector<Option> with_solver_options(std::vector<Option> options);

RunOptions run_options(const Arguments& arguments);

}  // namespace hooke::cli

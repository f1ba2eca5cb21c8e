#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "hooke/scene.hpp"

namespace hooke::cli {

/// SCENE, --set and --record, which every command that reads a scene takes, and then `others`.
std::vector<Option> scene_options(const std::vector<Option>& others = {});

/// The scene, with its parameters set.
Scene read_scene(const Arguments& arguments);

/// A path that leads to the scene, even if it comes from standard input.
std::filesystem::path scene_location(const Arguments& arguments);

std::vector<std::string> recorded_outputs(const Arguments& arguments);

/// An option's value in SI; it may be written with a unit or as an expression.
std::optional<double> quantity_option(const Arguments& arguments, const std::string& name, std::string_view unit);

}  // namespace hooke::cli

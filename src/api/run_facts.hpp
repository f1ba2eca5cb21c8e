#pragma once

#include <map>
#include <string>

#include "io/checkpoint_content.hpp"
#include "model/compiler.hpp"
#include "solve/settings.hpp"

namespace hooke {

/// All that makes a run the same as another, however its scene is laid out and described. These are kept in
/// checkpoints, so the same run must have the same facts in every release.
std::map<std::string, std::string> run_facts(const Scene& scene, const Compiler& compiler, const Settings& settings);

/// Throws `InputError`, with the first difference, unless the checkpoint has these facts.
void require_same_facts(const CheckpointContent& checkpoint, const std::map<std::string, std::string>& facts);

}  // namespace hooke

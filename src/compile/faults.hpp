#pragma once

// A part that could not be built has no nodes and no outputs, and naming one of them is not another fault.

#include <string>
#include <string_view>

#include "model/model.hpp"
#include "scene/object_reader.hpp"

namespace hooke {

/// Whether `name` is a part that has a problem, or would have been made by one.
bool is_faulty(const Model& model, const ReadingContext& context, std::string_view name);

/// What to report of a name that is no node. It is empty if an earlier problem explains that: such a report stops the
/// part that makes it, and is not shown.
std::string missing_node(const Model& model, const ReadingContext& context, std::string_view name);

/// The functions of these names, with a stand-in for the output of a faulty part.
///@{
Output find_plain_output(const Model& model, const ReadingContext& context, std::string_view name);
Output find_output(const Model& model, const ReadingContext& context, std::string_view text);
///@}

}  // namespace hooke

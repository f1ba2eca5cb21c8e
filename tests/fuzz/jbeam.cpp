#include "hooke/import.hpp"
#include "target.hpp"

namespace hooke::fuzz {

void jbeam(std::string_view input) {
  require(import_model({saved("vehicle.jbeam", input)}).nodes > 0, "an imported vehicle has nodes");
}

}  // namespace hooke::fuzz

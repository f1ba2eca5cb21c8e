#include "hooke/version.hpp"

namespace hooke {

std::string_view version() { return HOOKE_VERSION; }

}  // namespace hooke

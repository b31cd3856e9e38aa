#pragma once

#include <optional>
#include <string>
#include <vector>

#include "settings.hpp"

namespace benchmark {

/// Returns nothing once it has printed the help, which ends with `footer`. Throws
/// `std::invalid_argument` for a bad flag.
std::optional<settings> parse_flags(int argc, char** argv, const std::vector<std::string>& groups,
                                    const std::string& footer);

}  // namespace benchmark

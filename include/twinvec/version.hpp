#pragma once

namespace twinvec {

/// The library's version, "major.minor.patch". The build reads it from this line.
inline constexpr const char* version = "0.1.0";

}  // namespace twinvec

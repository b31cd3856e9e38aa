#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

namespace sample {

/// A line on stderr that rewrites itself, and is gone at the end. Only a terminal gets it.
class progress_line {
 public:
  explicit progress_line(bool wanted = true) : visible_{wanted && isatty(STDERR_FILENO) != 0} {}
  progress_line(const progress_line&) = delete;
  progress_line& operator=(const progress_line&) = delete;
  ~progress_line() { show({}); }

  void show(const std::string& text) const {
    if (visible_) std::fprintf(stderr, "\r%s\033[K", text.c_str());
  }

 private:
  bool visible_;
};

}  // namespace sample

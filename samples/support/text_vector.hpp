#pragma once

#include <string>
#include <vector>

#include "input_file.hpp"

namespace sample {

template <class T>
struct text_vector {
  std::vector<T> values;
  /// The lines of words above the numbers, which were skipped.
  std::vector<std::string> titles;
};

/// Reads one column or one row of numbers; docs/samples.md lists the forms. Refuses a file that is
/// broken or has two readings, with its name, the line and the cause.
template <class T>
text_vector<T> read_text_vector(const input_file& file);

}  // namespace sample

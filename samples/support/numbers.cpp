#include "numbers.hpp"

#include <utility>

#include "report.hpp"
#include "room.hpp"
#include "text_vector.hpp"

namespace sample {

template <class T>
numbers<T>::numbers(const settings& chosen, std::size_t index)
    : size_{chosen.n}, generated_{chosen.inputs.empty()} {
  if (generated_) return;
  const input_file& file = chosen.inputs.at(index);
  if (is_npy(file)) {
    size_ = npy_.emplace(file).size();
    print("input: ", file.path(), npy_->in_place<T>() ? " (mapped)" : " (mapped and converted)");
    return;
  }
  text_vector<T> text = read_text_vector<T>(file);
  print("input: ", file.path(), " (text)");
  for (const std::string& title : text.titles) print("skipped title: ", in_quotes(title));
  values_ = std::move(text.values);
  size_ = values_.size();
}

template <class T>
std::span<const T> numbers<T>::read(piece part) {
  if (!generated_ && !npy_) return std::span{values_}.subspan(part.first, part.count);
  if (const T* mapped = npy_ ? npy_->in_place<T>() : nullptr) {
    return {mapped + part.first, part.count};
  }
  if (part.count > values_.capacity()) require_host_room(part.count, sizeof(T));
  values_.resize(part.count);
  if (npy_) {
    npy_->convert(part.first, std::span{values_});
  } else {
    for (std::size_t i = 0; i < part.count; ++i) values_[i] = static_cast<T>(part.first + i);
  }
  return values_;
}

template class numbers<float>;
template class numbers<double>;

}  // namespace sample

#include <twinvec/detail/raw/exact.cuh>

#include "tables.hpp"

namespace twinvec::detail {

template const table<exact_jobs>& backend<impl::raw>::jobs();

}  // namespace twinvec::detail

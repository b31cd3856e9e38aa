#include <twinvec/detail/raw/reduce.cuh>

#include "tables.hpp"

namespace twinvec::detail {

template const table<reduce_jobs>& backend<impl::raw>::jobs();

}  // namespace twinvec::detail

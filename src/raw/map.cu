#include <twinvec/detail/raw/map.cuh>

#include "tables.hpp"

namespace twinvec::detail {

template const table<map_jobs>& backend<impl::raw>::jobs();

}  // namespace twinvec::detail

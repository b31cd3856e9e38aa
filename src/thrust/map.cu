#include <twinvec/detail/thrust/map.cuh>

#include "tables.hpp"

namespace twinvec::detail {

template const table<map_jobs>& backend<impl::thrust>::jobs();

}  // namespace twinvec::detail

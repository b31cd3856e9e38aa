#include "rows.cuh"

#include "tables.hpp"

namespace twinvec::detail {

template const table<rows_jobs>& backend<impl::raw>::jobs();

}  // namespace twinvec::detail

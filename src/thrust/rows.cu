#include "rows.cuh"

#include "tables.hpp"

namespace twinvec::detail {

template const table<rows_jobs>& backend<impl::thrust>::jobs();

}  // namespace twinvec::detail

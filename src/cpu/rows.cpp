#include "rows.hpp"

#include "tables.hpp"

namespace twinvec::detail {

template const table<rows_jobs>& backend<impl::cpu>::jobs();

}  // namespace twinvec::detail

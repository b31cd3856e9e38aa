#include "reduce.hpp"

#include "tables.hpp"

namespace twinvec::detail {

template const table<reduce_jobs>& backend<impl::cpu>::jobs();

}  // namespace twinvec::detail

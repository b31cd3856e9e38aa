#include "exact.hpp"

#include "tables.hpp"

namespace twinvec::detail {

template const table<exact_jobs>& backend<impl::cpu>::jobs();

}  // namespace twinvec::detail

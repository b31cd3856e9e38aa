#include "map.hpp"

#include "tables.hpp"

namespace twinvec::detail {

template const table<map_jobs>& backend<impl::cpu>::jobs();

}  // namespace twinvec::detail

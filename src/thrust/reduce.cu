#include "inner_product.cuh"

#include "tables.hpp"

namespace twinvec::detail {

template const table<reduce_jobs>& backend<impl::thrust>::jobs();

}  // namespace twinvec::detail

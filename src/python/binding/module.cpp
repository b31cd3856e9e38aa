// twinvec._core, which the functions in twinvec/ call with every argument.

#include <twinvec/version.hpp>

#include "call.hpp"
#include "without_gil.hpp"

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace twinvec::python;
  module.attr("version") = nb::str{std::string{twinvec::version}.c_str()};
  bind_errors(module);
  bind_reductions(module);
  bind_scans(module);
  bind_products(module);
  bind_scatters(module);
  bind_elementwise(module);
  bind_exact_sums(module);

  define(
      module, "ndim", +[](const char* function, const char* name, nb::handle x) {
        return call{function, nb::none()}.take(name, x).dims.size();
      });
  define(
      module, "available", +[](nb::handle backend) {
        const call call{"available", backend};
        const without_gil released;
        return twinvec::available(call.backend_for({}));
      });
  module.def("order_streams", [](int device, nb::handle earlier, nb::handle later) {
    order_streams({device, stream_in(earlier)}, stream_in(later));
  });
  module.def("synchronize", [] {
    const without_gil released;
    try {
      synchronize_devices();
    } catch (...) {
      rethrow_for_python("twinvec.synchronize: in queued work, ", "an array");
    }
  });
}

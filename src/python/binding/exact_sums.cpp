// What ExactSum is made of. Python holds a sum as the bytes of an `exact_sum`.

#include <algorithm>
#include <bit>
#include <cstring>

#include <twinvec/exact_sum.hpp>

#include "call.hpp"
#include "strided/reduce.hpp"

namespace twinvec::python {

namespace {

using detail::fixed_point;

/// Returns the words of a new total as an array beside x, and whether that is on a device.
nb::tuple total_of(nb::handle first, nb::handle second, nb::handle backend) {
  call call{"ExactSum.add", backend};
  const array& x = call.take("x", first);
  const array& y = second.is_none() ? x : call.take("y", second);
  for (const array* one : {&x, &y}) {
    if (is_complex(one->type)) {
      call.refuse(PyExc_TypeError,
                  one->name + std::string{" is complex; keep a sum for each part"});
    }
  }
  if (shape_of(x.dims) != shape_of(y.dims)) {
    call.refuse(PyExc_ValueError, "x has shape " + text_of(shape_of(x.dims)) + " but y has " +
                                      text_of(shape_of(y.dims)));
  }
  const dtype common = promoted(x.type, y.type);
  const dtype working = is_floating(common) ? common : dtype::float64;
  const array& total = call.result(nullptr, {sizeof(exact_sum) / 8}, dtype::int64);
  call.run([&](worker& worker) {
    call.require_no_capture(worker, "x is added to a sum that the host reads");
    call.require_exact(worker, x, working);
    if (&y != &x) call.require_exact(worker, y, working);
    fill(worker, total, 0);
    operand both[] = {{x, working, x.dims}, {y, working, y.dims}};
    for_each_batch(worker, {both, &y == &x ? 1U : 2U}, [&](std::span<const row_batch> batch) {
      const detail::any_view factors = batch.back().heads();
      accumulate(worker, total.data, batch[0].heads(), &y == &x ? nullptr : &factors);
    });
  });
  return nb::make_tuple(call.finish(total), total.device >= 0);
}

/// Refuses to read a queued total while its library's current stream is captured.
void require_readable(nb::handle words) {
  call call{"ExactSum", nb::none()};
  call.take("x", words);
  call.run([&](worker& worker) { call.require_no_capture(worker, "the sum is on a GPU"); });
}

/// Refuses bytes that the library cannot have written, on which its arithmetic could overflow.
exact_sum sum_in(const void* bytes, std::size_t size) {
  fixed_point total{};
  if (size == sizeof total) std::memcpy(&total, bytes, size);
  const auto is_digit = [](std::int64_t word) { return word >> fixed_point::digit_bits == 0; };
  const std::int64_t top = total.digits[fixed_point::digit_count - 1];
  if (size != sizeof total || !std::all_of(total.digits, std::end(total.digits) - 1, is_digit) ||
      (top != 0 && top != -1) || total.flags >= 2 * fixed_point::saw_minus_sign) {
    throw failure{PyExc_ValueError, "twinvec.ExactSum: data is not the bytes of an exact sum"};
  }
  return std::bit_cast<exact_sum>(total);
}

}  // namespace

void bind_exact_sums(nb::module_& module) {
  module.attr("TOTAL_BYTES") = sizeof(exact_sum);
  define(module, "total_of", total_of);
  define(module, "require_readable", require_readable);
  module.def("add_total", [](nb::bytearray into, const nb::bytes& other) {
    const exact_sum sum = sum_in(into.data(), into.size()) + sum_in(other.data(), other.size());
    std::memcpy(into.data(), &sum, sizeof sum);
  });
  module.def("round_total", [](const nb::bytes& total, bool to_float) {
    const exact_sum sum = sum_in(total.data(), total.size());
    const detail::default_float_mode mode;  // A subnormal float becomes a double.
    return nb::float_{to_float ? double{sum.round<float>()} : sum.round<double>()};
  });
}

}  // namespace twinvec::python

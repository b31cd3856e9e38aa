// The sum of a vector: in one call, or piece by piece for a file that need not fit in memory.

#include <twinvec/twinvec.hpp>

#include "support/numbers.hpp"
#include "support/sample.hpp"

namespace {

template <class T>
T sum_at_once(tv::context& ctx, sample::numbers<T>& input) {
  sample::require_room(ctx, input.size(), {.host = sizeof(T), .device = sizeof(T)});
  const tv::vector<T> x{ctx, input.read_all()};
  return tv::sum(ctx, x);
}

/// An exact_sum rounds nothing until it is asked to, so the pieces leave no trace in the bits.
template <class T>
T sum_in_pieces(tv::context& ctx, sample::numbers<T>& input) {
  tv::exact_sum total;
  sample::for_each_piece("summing", input.size(), [&](sample::piece part) {
    if (ctx.accuracy() == tv::accuracy::exact) {
      tv::accumulate(ctx, total, input.read(part));
    } else {
      total += tv::sum(ctx, input.read(part));
    }
  });
  return total.round<T>();
}

template <class T>
void run(const sample::settings& settings) {
  tv::context ctx = sample::make_context(settings);
  sample::numbers<T> input{settings};
  sample::print("n: ", input.size());
  sample::print("type: ", sample::type_name<T>);

  const T result = input.is_large_file() ? sum_in_pieces(ctx, input) : sum_at_once(ctx, input);
  sample::print_launch(ctx);

  sample::serial_sum serial;
  sample::for_each_piece("checking", input.size(), [&](sample::piece part) {
    for (const T x : input.read(part)) serial.add(x);
  });
  sample::check("sum", result, serial.allowed<T>(ctx.accuracy()));
  sample::print("check: passed");
  sample::print("result: ", result);
}

}  // namespace

int main(int argc, char** argv) {
  sample::command_line flags{"Sums 0..n-1, or the numbers in a file."};
  flags.add_size_and_type(64);
  flags.add_block_size();
  flags.add_vector_files(1);
  return flags.run(argc, argv, run<float>, run<double>);
}

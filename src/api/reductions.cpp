// Sums, norms, statistics and extrema, of a vector or of each one in a batch.

#include "call/batch_call.hpp"
#include "call/joined.hpp"
#include "call/short_vectors.hpp"

namespace twinvec::detail {

namespace {

template <class Terms>
constexpr bool takes_parts = false;
template <class T>
constexpr bool takes_parts<sum_terms<T>> = true;
template <class T>
constexpr bool takes_parts<square_terms<T>> = true;

/// The checks and the course of one call, for any terms or fold.
class request {
 public:
  template <class Signature>
  request(context& ctx, Signature, formula what, std::span<const any_batch> inputs,
          const destination& to, std::int64_t ddof = 0)
      : call{ctx, Signature{}}, inputs_{inputs}, to_{to}, wanted_{.what = what, .ddof = ddof} {
    check(Signature::forms);
  }

  [[nodiscard]] const any_batch& x() const { return inputs_.front(); }

  /// Whether there can be NaNs to leave out.
  [[nodiscard]] bool skips() const { return wanted_.skips; }

  /// `types` are those that the result may have.
  template <class Work>
  void run(const Work& work, unsigned types) {
    if constexpr (requires { typename Work::accumulator; }) {
      x().is_batch ? run_rows(as_batch(types), work) : run_fold(call, as_vector(types), work);
    } else if (x().parts) {
      if constexpr (takes_parts<Work>) run_joined(call, as_vector(types), work);
    } else if (x().is_batch) {
      if constexpr (is_among<rows_job<exact_fold<Work>>, rows_jobs>) {
        run_row_terms(as_batch(types), work);
      }
    } else if (x().skips_nan || !try_short_vectors(call, wanted_.what, work, inputs_, to_)) {
      run_terms(call, as_vector(types), work);
    }
  }

  detail::call call;

 private:
  void check(unsigned forms) {
    const any_batch& y = inputs_.back();
    call.check_type({"x", x().first});
    if (!x().is_batch && y.is_batch) call.refuse("y must be a vector");
    if ((x().skips_nan || y.skips_nan) && (forms & skipping) == 0) {
      call.refuse("x cannot be skip_nan");
    }
    if ((x().parts || y.parts) && (forms & joining) == 0) call.refuse("x cannot be joined");
    wanted_.skips = x().skips_nan && (x().first.type & integers) == 0;
  }

  batch_call as_batch(unsigned types) { return {call, wanted_, inputs_, to_, types}; }

  reduction as_vector(unsigned types) {
    if (const auto& parts = x().parts) {
      call.bind_parts(x().first, *parts);
    } else {
      const argument vectors[] = {{"x", x().first}, {"y", inputs_.back().first}};
      call.bind(std::span{vectors}.first(inputs_.size()));
    }
    reduction planned = plan(call, wanted_.what, to_, types, wanted_.ddof);
    planned.goal.skips = wanted_.skips;
    planned.takes_few = x().skips_nan;
    return planned;
  }

  std::span<const any_batch> inputs_;
  const destination& to_;
  goal wanted_;
};

/// A sum or a dot may also be rounded to the wider type.
template <class T>
constexpr unsigned sum_types =
    code_of<sum_t<T>> | (is_in<T>(reals) ? f64 : 0U) | (is_in<T>(c32) ? c64 : 0U);

template <class Signature>
void add_up(context& ctx, formula what, const any_batch& x, const destination& to) {
  request asked{ctx, Signature{}, what, {&x, 1}, to};
  asked.call.with_type<Signature>([&]<class T>() {
    const unsigned types = what == formula::mean ? code_of<mean_t<T>> : sum_types<T>;
    if constexpr (is_in<T>(floating)) {
      if (asked.skips()) return asked.run(filtered_terms<T>{{}, true}, types);
    }
    asked.run(sum_terms<T>{}, types);
  });
}

template <class Signature>
void multiply(context& ctx, factor first, const any_batch& x, const any_batch& y,
              const destination& to) {
  const any_batch both[] = {x, y};
  request asked{ctx, Signature{}, formula::sum, both, to};
  asked.call.with_type<Signature>([&]<class T>() { asked.run(dot_terms<T>{first}, sum_types<T>); });
}

template <class Signature>
void spread(context& ctx, formula what, const any_batch& x, std::int64_t ddof,
            const destination& to) {
  request asked{ctx, Signature{}, what, {&x, 1}, to, ddof};
  asked.call.with_type<Signature>([&]<class T>() {
    asked.skips() ? asked.run(skipping_moment_terms<T>{}, code_of<norm_t<T>>)
                  : asked.run(moment_terms<T>{}, code_of<norm_t<T>>);
  });
}

template <class Signature>
void rank(context& ctx, formula what, ranking by, const any_batch& x, const destination& to) {
  request asked{ctx, Signature{}, what, {&x, 1}, to};
  asked.call.with_type<Signature>([&]<class T>() {
    asked.run(extremum_fold<T>{by, asked.skips()},
              what == formula::index ? i64 | other : code_of<scalar_t<T>>);
  });
}

}  // namespace

void sum(context& ctx, const any_batch& x, const destination& to) {
  add_up<signatures::sum>(ctx, formula::sum, x, to);
}

void mean(context& ctx, const any_batch& x, const destination& to) {
  add_up<signatures::mean>(ctx, formula::mean, x, to);
}

void dot(context& ctx, const any_batch& x, const any_batch& y, const destination& to) {
  multiply<signatures::dot>(ctx, factor::as_given, x, y, to);
}

void dotc(context& ctx, const any_batch& x, const any_batch& y, const destination& to) {
  multiply<signatures::dotc>(ctx, factor::conjugated, x, y, to);
}

void asum(context& ctx, const any_batch& x, const destination& to) {
  request asked{ctx, signatures::asum{}, formula::sum, {&x, 1}, to};
  asked.call.with_type<signatures::asum>([&]<class T>() {
    if constexpr (!is_in<T>(unfiltered_types)) {
      if (x.is_batch) return asked.run(filtered_terms<T>{{}, false, ~sign_bit}, code_of<norm_t<T>>);
    }
    asked.run(magnitude_terms<T>{}, code_of<norm_t<T>>);
  });
}

void nrm2(context& ctx, const any_batch& x, const destination& to) {
  request asked{ctx, signatures::nrm2{}, formula::root, {&x, 1}, to};
  asked.call.with_type<signatures::nrm2>(
      [&]<class T>() { asked.run(square_terms<T>{}, code_of<norm_t<T>>); });
}

void distance(context& ctx, const any_batch& x, const any_batch& y, const destination& to) {
  const any_batch both[] = {x, y};
  request asked{ctx, signatures::distance{}, formula::root, both, to};
  asked.call.with_type<signatures::distance>(
      [&]<class T>() { asked.run(distance_terms<T>{}, code_of<norm_t<T>>); });
}

void variance(context& ctx, const any_batch& x, std::int64_t ddof, const destination& to) {
  spread<signatures::variance>(ctx, formula::variance, x, ddof, to);
}

void stddev(context& ctx, const any_batch& x, std::int64_t ddof, const destination& to) {
  spread<signatures::stddev>(ctx, formula::stddev, x, ddof, to);
}

void min(context& ctx, const any_batch& x, const destination& to) {
  rank<signatures::min>(ctx, formula::least, ranking::least, x, to);
}

void max(context& ctx, const any_batch& x, const destination& to) {
  rank<signatures::max>(ctx, formula::greatest, ranking::greatest, x, to);
}

void argmin(context& ctx, const any_batch& x, const destination& to) {
  rank<signatures::argmin>(ctx, formula::index, ranking::least, x, to);
}

void argmax(context& ctx, const any_batch& x, const destination& to) {
  rank<signatures::argmax>(ctx, formula::index, ranking::greatest, x, to);
}

void iamax(context& ctx, const any_batch& x, const destination& to) {
  rank<signatures::iamax>(ctx, formula::index, ranking::greatest_magnitude, x, to);
}

}  // namespace twinvec::detail

#include <twinvec/elementwise.hpp>

#include "support/generator.hpp"
#include "support/oracle.hpp"
#include "support/suite.hpp"

namespace tests {

BACKEND_TEST("every element-wise operation follows its formula for every type and stride") {
  keep_every_check();
  generator random{1};
  const placement layouts[] = {
      {},
      {{.stride = -2}, {.stride = 3}, {.stride = -1}, place::device},
      {{.offset = 1}, {.offset = 1}, {.offset = 1}, place::device},
      {{.offset = 1}, {.offset = 2}, {.offset = 3}},
      {{.stride = 0}, {.stride = -1}, {.stride = 2}},
      {{.stride = 2}, {.stride = 0}},
  };
  for (const mapping op : all_mappings) {
    for (const type element : all_types) {
      if (!supports(op, element)) continue;
      for (std::size_t i = 0; i < (small_scale() ? 2 : std::size(layouts)); ++i) {
        check_update(ctx, random.make(op, element, 531, all_flavours[i % 2]), layouts[i]);
      }
    }
  }
}

BACKEND_TEST("element-wise results do not depend on size, offset, stride or block size") {
  generator random{2};
  for (std::size_t trial = 0; trial < scaled(500, 300); ++trial) {
    const mapping op = random.pick(all_mappings);
    const type element = random.pick(all_types);
    if (!supports(op, element)) continue;
    ctx.set_threads_per_block(random.pick(block_sizes));
    const std::size_t n = random.size(trial % 4 == 0 ? 20'000 : 4'000);
    const update task = random.make(op, element, n, random.pick(all_flavours));
    check_update(ctx, task, random.anywhere(false));
  }
}

BACKEND_TEST("every short size at every offset writes its elements and no others") {
  generator random{3};
  for (const type element : {type::f16, type::f32, type::f64, type::c32}) {
    for (std::size_t n = 0; n <= 19; ++n) {
      for (std::size_t offset = 0; offset < offsets_in_a_pack(element); ++offset) {
        const layout shifted{.offset = offset};
        check_update(ctx, random.make(mapping::axpy, element, n), {shifted, shifted});
      }
    }
  }
}

BACKEND_TEST("element-wise operations accept empty vectors") {
  generator random{4};
  for (const mapping op : all_mappings) {
    for (const type element : all_types) {
      if (supports(op, element)) check_update(ctx, random.make(op, element, 0));
    }
  }
}

BACKEND_TEST("zeros, subnormals, infinities and NaN follow the formulas, and integers wrap") {
  generator random{5};
  for (const mapping op : all_mappings) {
    for (const type element : all_types) {
      if (!supports(op, element)) continue;
      update task = random.make(op, element, 0);
      for (const number x : edge_values(element)) {
        for (const number y : edge_values(element)) {
          task.x.push_back(x);
          task.y.push_back(y);
        }
      }
      check_update(ctx, task);
      if (writes_z(op) || op == mapping::copy || op == mapping::swap) continue;
      const numbers scalars = edge_values(scalar_type(op, element));
      for (const number a : scalars) {
        task.scalars[op == mapping::rotm ? 2 : 0] = a;
        task.scalars[1] = random.pick(scalars);
        check_update(ctx, task);
      }
    }
  }
}

BACKEND_TEST("axpy rounds once, where a product and then a sum would round twice") {
  for (const type element : float_and_double) {
    const real step = power_of_two(1 - format_of(element).precision);
    check_outcome(ctx, {mapping::axpy, element, {1 + step}, {-1 - 2 * step}, {1 + step}},
                  {{1 + step}, {step * step}});
  }
}

BACKEND_TEST("16-bit results are rounded once, and not through float") {
  for (const type element : {type::f16, type::bf16}) {
    // The exact value is just above the midpoint 1 + step / 2, and a float would land on it.
    const real step = power_of_two(1 - format_of(element).precision);
    const real a = step / 2 * (1 + power_of_two(-23));
    check_outcome(ctx, {mapping::axpy, element, {1}, {1}, {a}}, {{1}, {1 + step}});
    check_outcome(ctx, {mapping::axpby, element, {1}, {1}, {1, a}}, {{1}, {1 + step}});
    check_update(ctx, {mapping::rot, element, {1}, {1}, {1, a}});
    // 3 a misses a midpoint by less than a float can hold.
    for (int odd = 1; odd < 12; odd += 2) {
      const number third = representable(type::f32, (1 + odd * step / 2) / 3);
      check_update(ctx, {mapping::scale, element, {3}, {}, {third}});
    }
  }
}

BACKEND_TEST("an output may be the very view that an input is") {
  generator random{6};
  for (const type element : all_types) {
    for (const layout where : {layout{}, layout{.stride = -2}, layout{place::host}}) {
      for (const mapping op : {mapping::subtract, mapping::multiply, mapping::axpy}) {
        if (thinned_out()) continue;
        update task = random.make(op, element, 300);
        if (op == mapping::axpy) task.y = task.x;
        const outcome expected = oracle::apply(task);
        const operand x{ctx, element, task.x, where};
        const operand y = op == mapping::axpy ? x : operand{ctx, element, task.y, where};
        const operand& z = op == mapping::subtract ? y : x;
        apply(ctx, task, x, y, z);
        check_same(z.read(), op == mapping::axpy ? expected.y : expected.z, "the shared operand");
      }
    }
  }
}

BACKEND_TEST("interleaved views that share no element do not count as overlapping") {
  for (const place memory : all_places) {
    const operand both{ctx, type::f32, {1, 10, 2, 20, 3, 30}, {memory}};
    float* const first = both.as<float>().data();
    tv::axpy(ctx, 2.0F, tv::view{first, 3, 2}, tv::view{first + 1, 3, 2});
    check_same(both.read(), {1, 12, 2, 24, 3, 36}, "axpy");
    tv::swap(ctx, tv::view{first, 3, 2}, tv::view{first + 5, 3, -2});
    check_same(both.read(), {36, 3, 24, 2, 12, 1}, "swap");
  }
}

}  // namespace tests

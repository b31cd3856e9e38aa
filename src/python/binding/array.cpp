#include "array.hpp"

#include <bit>
#include <string_view>
#include <utility>

#include "runtime/float_mode.hpp"
#include "strided/convert.hpp"

namespace twinvec::python {

namespace {

static_assert(std::endian::native == std::endian::little);

constexpr const char* exchange_name = "dlpack_exchange_api";

/// The start of DLPack's `DLPackExchangeAPI`, in major version 1.
struct exchange_table {
  std::uint32_t version[2];
  void* unused[4];
  int (*describe)(void* object, nb::dlpack::dltensor* tensor);
};

std::optional<dtype> dtype_of(kind wanted, bool is_signed, std::int64_t bytes) {
  return find_dtype([&](dtype type) {
    const dtype_facts& facts = about(type);
    return facts.bytes == bytes && facts.kind == wanted && facts.is_signed == is_signed;
  });
}

/// `code` is a format of the struct module, without its byte order.
std::optional<dtype> dtype_of(std::string_view code, std::int64_t bytes) {
  if (code == "Zf" || code == "Zd") return dtype_of(kind::complex, true, bytes);
  if (code.size() != 1) return std::nullopt;
  const auto is_in = [&](std::string_view codes) { return codes.find(code[0]) != codes.npos; };
  if (is_in("efd")) return dtype_of(kind::real, true, bytes);
  if (is_in("bhilqnBHILQN")) return dtype_of(kind::integer, is_in("bhilqn"), bytes);
  return code == "?" ? dtype_of(kind::boolean, false, bytes) : std::nullopt;
}

std::optional<dtype> dtype_of(const nb::dlpack::dtype& given) {
  using code = nb::dlpack::dtype_code;
  const int bytes = given.lanes == 1 ? given.bits / 8 : 0;
  switch (static_cast<code>(given.code)) {
    case code::Bool: return dtype_of(kind::boolean, false, bytes);
    case code::Int: return dtype_of(kind::integer, true, bytes);
    case code::UInt: return dtype_of(kind::integer, false, bytes);
    case code::Float: return dtype_of(kind::real, true, bytes);
    case code::Complex: return dtype_of(kind::complex, true, bytes);
    case code::Bfloat: return bytes == 2 ? std::optional{dtype::bfloat16} : std::nullopt;
    default: return std::nullopt;
  }
}

dtype supported(std::optional<dtype> type, nb::handle object) {
  if (type) return *type;
  const nb::object name = nb::getattr(object, "dtype", nb::str{"a kind"});
  throw failure{PyExc_TypeError, std::string{"has elements of "} + nb::str{name}.c_str() +
                                     " that twinvec does not take; convert it first"};
}

}  // namespace

void array::read(nb::handle exposed) {
  if (PyCapsule_IsValid(exposed.ptr(), exchange_name) != 0) return read_in_place(exposed);
  if (!PyTuple_Check(exposed.ptr())) {
    return PyCapsule_CheckExact(exposed.ptr()) ? read_capsule(exposed) : read_buffer(exposed);
  }
  read(exposed.attr("source"));
  if (nb::cast<bool>(exposed.attr("negated"))) twists |= negated;
  if (nb::cast<bool>(exposed.attr("conjugated"))) twists |= conjugated;
  if (const nb::object told = exposed.attr("dtype"); !told.is_none()) {
    type = supported(dtype_named(nb::str{told}.c_str()), object);
  }
  if (const nb::object told = exposed.attr("shape"); !told.is_none()) {
    shape sizes;
    for (const nb::handle size : told) sizes.push_back(nb::cast<std::int64_t>(size));
    dims = packed(sizes, about(type).bytes);
  }
}

void array::read_buffer(nb::handle source) {
  if (PyObject_GetBuffer(source.ptr(), &buffer_, PyBUF_RECORDS_RO) != 0) {
    const nb::python_error cause;
    throw failure{PyExc_TypeError,
                  std::string{"cannot be read as numbers: "} + nb::str{cause.value()}.c_str()};
  }
  describe_buffer();
}

bool array::try_buffer(nb::handle source) {
  const bool has_one = PyObject_GetBuffer(source.ptr(), &buffer_, PyBUF_RECORDS_RO) == 0;
  has_one ? describe_buffer() : PyErr_Clear();
  return has_one;
}

void array::describe_buffer() {
  std::string_view code = buffer_.format != nullptr ? buffer_.format : "B";
  if (code.starts_with('>') || code.starts_with('!')) twists = swapped;
  if (code.find_first_of("@=<>!^") == 0) code.remove_prefix(1);
  type = supported(dtype_of(code, buffer_.itemsize), object);
  data = static_cast<char*>(buffer_.buf);
  is_read_only = buffer_.readonly != 0;
  dims.resize(buffer_.ndim);
  std::int64_t next = buffer_.itemsize;  // ctypes gives no strides.
  for (int k = buffer_.ndim; k-- > 0; next *= buffer_.shape[k]) {
    dims[k] = {buffer_.shape[k], buffer_.strides != nullptr ? buffer_.strides[k] : next};
  }
}

void array::read_capsule(nb::handle capsule) {
  if (!nb::try_cast(capsule, tensor_, /*convert=*/false)) {
    throw failure{PyExc_TypeError, "gave a DLPack capsule that cannot be read"};
  }
  describe_tensor({const_cast<void*>(tensor_.data()),
                   {tensor_.device_type(), tensor_.device_id()},
                   static_cast<std::int32_t>(tensor_.ndim()),
                   tensor_.dtype(),
                   const_cast<std::int64_t*>(tensor_.shape_ptr()),
                   const_cast<std::int64_t*>(tensor_.stride_ptr())});
}

void array::read_in_place(nb::handle exchange) {
  const auto* functions =
      static_cast<const exchange_table*>(PyCapsule_GetPointer(exchange.ptr(), exchange_name));
  nb::dlpack::dltensor tensor;
  if (functions->version[0] != 1) {
    throw failure{PyExc_TypeError, "needs a newer version of DLPack; upgrade twinvec"};
  }
  if (functions->describe(object.ptr(), &tensor) != 0) {
    const nb::python_error cause;
    const std::string text =
        nb::str{cause.value()}.c_str();  // A stack trace follows its first line.
    throw failure{PyExc_TypeError, "is not a dense tensor with memory of its own: " +
                                       text.substr(0, text.find('\n'))};
  }
  describe_tensor(tensor);
}

void array::describe_tensor(const nb::dlpack::dltensor& tensor) {
  switch (tensor.device.device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value: break;
    case nb::device::cuda::value:
    case nb::device::cuda_managed::value: device = tensor.device.device_id; break;
    default: throw failure{PyExc_ValueError, "is neither on the host nor on a CUDA GPU"};
  }
  type = supported(dtype_of(tensor.dtype), object);
  data = tensor.data != nullptr ? static_cast<char*>(tensor.data) + tensor.byte_offset : nullptr;
  dims.resize(tensor.ndim);
  for (std::size_t k = 0; k < dims.size(); ++k) {
    // Unsigned, which also undoes CuPy's unsigned division of a negative stride.
    const std::uint64_t stride = static_cast<std::uint64_t>(tensor.strides[k]) * about(type).bytes;
    dims[k] = {tensor.shape[k], static_cast<std::int64_t>(stride)};
  }
  if (data == nullptr && size_of(dims) != 0) {
    throw failure{PyExc_TypeError, "has no memory of its own"};
  }
  if (device >= 0 && reinterpret_cast<std::uintptr_t>(data) % about(part_type(type)).bytes != 0) {
    throw failure{PyExc_ValueError, "is not aligned for its type, as a GPU needs"};
  }
}

bool array::change_type(dtype wanted) {
  const detail::default_float_mode mode;
  const auto copy_as = [&](const layout& from, dtype to, std::vector<char>& memory) {
    memory.resize(size_of(dims) * about(to).bytes);
    layout copy{{memory.data(), to}, packed(shape_of(dims), about(to).bytes)};
    if (!memory.empty()) convert_on_host({from, copy}, from.dims, copy.dims);
    return copy;
  };
  std::vector<char> before;
  std::vector<char> changed;
  std::vector<char> after;
  const layout result = copy_as(copy_as(*this, type, before), wanted, changed);
  copy_as(result, type, after);
  // A sign can be lost in a way that the way back undoes.
  bool keeps_signs = true;
  if (!is_floating(wanted) && about(wanted).is_signed != about(type).is_signed) {
    const std::vector<char>& with_sign = about(wanted).is_signed ? changed : before;
    const std::size_t bytes = about(about(wanted).is_signed ? wanted : type).bytes;
    for (std::size_t k = bytes; k <= with_sign.size(); k += bytes) {
      keeps_signs = keeps_signs && (with_sign[k - 1] & 0x80) == 0;
    }
  }
  static_cast<layout&>(*this) = result;
  own_ = std::move(changed);
  return keeps_signs && before == after;
}

}  // namespace twinvec::python

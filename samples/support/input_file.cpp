#include "input_file.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

namespace sample {

input_file::input_file(std::string path) : path_{std::move(path)} {
  const auto close = [](std::FILE* open_file) { std::fclose(open_file); };
  const std::unique_ptr<std::FILE, decltype(close)> file{std::fopen(path_.c_str(), "rb")};
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) refuse(std::strerror(errno));
  if (S_ISDIR(status.st_mode)) refuse("this is a folder, not a file");
  if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) refuse("this is a device, not a file");

  if (S_ISREG(status.st_mode) && status.st_size > 0) {
    const auto size = static_cast<std::size_t>(status.st_size);
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
    if (start == MAP_FAILED) refuse("cannot map the file: ", std::strerror(errno));
    owner_ = {start, [size](void* mapping) { munmap(mapping, size); }};
    bytes_ = {static_cast<const char*>(start), size};
    return;
  }

  const auto contents = std::make_shared<std::string>();
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    contents->append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) refuse(std::strerror(errno));
  }
  owner_ = contents;
  bytes_ = *contents;
}

}  // namespace sample

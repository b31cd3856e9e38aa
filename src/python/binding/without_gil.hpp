#pragma once

#include <Python.h>
#include <unistd.h>

namespace twinvec::python {

/// Releases the GIL while it lives. Python ends a daemon thread that wants it back during shutdown,
/// and unwinding that through a destructor would abort the process. Such a thread sleeps instead.
class without_gil {
 public:
  without_gil() = default;
  without_gil(const without_gil&) = delete;
  without_gil& operator=(const without_gil&) = delete;

  ~without_gil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

}  // namespace twinvec::python

// Gives the CPU backend another number of threads, until the end of a scope.
#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

namespace support {

class Threads {
 public:
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;

#ifdef _OPENMP
  explicit Threads(int count) {
    omp_set_num_threads(count);
  }
  ~Threads() {
    omp_set_num_threads(before_);
  }

 private:
  int before_ = omp_get_max_threads();
#else
  explicit Threads(int /*count*/) {}
#endif
};

}  // namespace support

// Whether simd loops can call glibc's vector maths.
#pragma once

#include <cmath>

// glibc has had a vector erf since 2.35, and only g++ calls it.
#if defined(__x86_64__) && !defined(__clang__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
#define BENCH_HAS_LIBMVEC
#endif

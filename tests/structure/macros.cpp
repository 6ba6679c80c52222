// Compiles the public headers after macros and types that programs, <complex.h>, <X11/Xlib.h> and <windows.h> define.
// NOLINTBEGIN: the names are other people's.
#define A 1011
#define B 1012
#define C 1013
#define D 1014
#define E 1015
#define F 1016
#define G 1017
#define H 1018
#define I 1019
#define J 1020
#define K 1021
#define L 1022
#define M 1023
#define N 1024
#define O 1025
#define P 1026
#define Q 1027
#define R 1028
#define S 1029
#define T 1030
#define U 1031
#define V 1032
#define W 1033
#define X 1034
#define Y 1035
#define Z 1036
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) < (b) ? (b) : (a))
#define abs(a) ((a) < 0 ? -(a) : (a))
#define complex _Complex
#define Bool int
#define Status int
#define None 0L
#define True 1
#define False 0
#define Success 0
#define Always 2
#define interface struct
#define near
#define far
#define small char
#define pascal __stdcall
#define IN
#define OUT
#define ERROR 0
typedef unsigned long Window, Cursor, Time, Mask, Atom, Font, Drawable;
typedef struct XRegion* Region;
typedef struct XDisplay Display;
// NOLINTEND

#include <streamdsl/autodiff.hpp>
#include <streamdsl/fft.hpp>
#include <streamdsl/interop.hpp>
#include <streamdsl/linalg.hpp>
#include <streamdsl/streamdsl.hpp>
#if defined(WITH_MPI)
#include <streamdsl/mpi.hpp>
#endif

namespace sd = streamdsl;

static_assert(N == 1024 && Z - A == 25 && min(T, K) == K && max(I, M) == M && None == False && sizeof(Bool) == 4);

// The library's own local names draw no warning.
extern int field, position, check;

struct Bounds {
  float min;
  float max;
};
STREAMDSL_STRUCT(Bounds, min, max);

sd::Stream<float> widths(const sd::Stream<Bounds>& bounds) {
  return sd::map([](auto both) { return (sd::max)(both.max - both.min, N); }, bounds);
}

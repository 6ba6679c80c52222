// streamdsl, and streams whose rows are split over the ranks of an MPI communicator.
#pragma once

#include "streamdsl/mpi/algorithms.hpp"
#include "streamdsl/mpi/device.hpp"
#include "streamdsl/mpi/stream.hpp"
#include "streamdsl/streamdsl.hpp"

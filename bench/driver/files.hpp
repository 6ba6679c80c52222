// The files that a run leaves: the report, and the plots.
#pragma once

#include "driver/options.hpp"
#include "report/results.hpp"

namespace bench {

/// Throws if they could not be written. It makes the plots' directory, and leaves an earlier report as it is.
void check_destinations(const Options& options);

/// Names each destination on standard error.
void write_files(const Options& options, const Results& results);

}  // namespace bench

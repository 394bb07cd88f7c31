#pragma once

#include "apps/som/resources.hpp"
#include "compute_options.hpp"

namespace cleat::cli {

/// Runs `job` on the chosen devices of every MPI rank, with a progress bar. True on the rank that is to print
/// the result, which also throws the failure of any rank. The ranks first compare the files at `inputs`.
///
/// Once the job reports progress, a first Ctrl-C cancels it, and the process ends when it has stopped.
bool run_som_job(const ComputeOptions& options, const std::vector<std::string>& inputs,
                 const std::function<void(const som::Resources&)>& job);

} // namespace cleat::cli

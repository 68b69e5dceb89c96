// log q(total, part_count), where q counts the partitions of an integer into at most `part_count`
// parts. It is the prior of a block's degrees (Peixoto 2017, "Nonparametric Bayesian inference of
// the microcanonical SBM").
#pragma once

#include <vector>

#include "sbm/models/combinatorics.hpp"

namespace wellknit::sbm {

struct PartitionQuery {
  Count total, part_count;
};

// The sum over the queries as graph-tool defines it: counted up to a total of 10,000, and by
// Szekeres's formula (1951) beyond.
double sum_log_partitions(std::vector<PartitionQuery> queries);

// Interpolates Szekeres's formula from a table, within 0.2 nats of sum_log_partitions().
double estimate_log_partitions(Count total, Count part_count);

}  // namespace wellknit::sbm

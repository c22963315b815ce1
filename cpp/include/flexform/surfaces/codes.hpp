// Each vertex as a sparse combination of others: the embedding of Gao and Zhou, "Towards
// Topological-Transformation Robust Shape Comparison" (AAAI 2014), whose equations are cited here.
#pragma once

#include <cstdint>
#include <vector>

#include "flexform/execution.hpp"
#include "flexform/surfaces/surface.hpp"

namespace flexform::surfaces {

// With q_k the length of the shortest path along edges from vertex i to vertex k, the code c of
// vertex i minimises:
enum class CodeModel {
  affine,  // eq. 3, subject to sum c = 1
  sparse,  // eq. 3: lambda sum q_k |c_k| + |X c - x_i|^2 / 2
  lp,      // eq. 7-8: sum q_k |c_k|, subject to X c = x_i
  smce,    // eq. 1: lambda sum q_k |c_k| + |Y c|^2 / 2, subject to sum c = 1; Y is eq. 2
};

enum class CodeSolver {
  exact,  // an active-set method, which for the linear program is the simplex method
  lbfgs,  // eq. 4-6, on the augmented Lagrangian of the dual; not for the linear program
};

struct CodeOptions {
  CodeModel model = CodeModel::affine;
  CodeSolver solver = CodeSolver::exact;
  // With h the mean length of a vertex's edges, lambda is penalty x h; for smce, penalty / (10 h).
  double penalty = 1;
  int memory = 100;  // the m of eq. 6
};

struct SparseCodes {
  // Compressed columns: the code of vertex i is at starts[i] up to starts[i + 1], by rising row.
  std::vector<std::int64_t> starts;
  std::vector<int> rows;
  std::vector<double> values;

  Vector objectives;
  Vector lambdas;
  // Certified optimal among all vertices. The linear program can have no solution, in a component
  // of a few vertices: the code is then empty.
  std::vector<char> converged;

  // Vertices that coincide share the code and the row of the first, which is listed here. A vertex
  // that no face uses has -1, and an empty code.
  Indices first_copy;
  // The X above: centred, and at unit area, or for a point cloud unit root-mean-square radius.
  Matrix vertices;

  CodeOptions options;  // what they were made with
};

void validate(const CodeOptions& options);

// Memory is linear in the number of vertices.
SparseCodes sparse_codes(const Surface& surface, const CodeOptions& options = {},
                         const Execution& execution = {});

struct CodeDistance {
  double distance = 0;  // the sum of the terms, counting coincident vertices once
  Vector terms;         // for each vertex of a
};

// Eq. 21, for the permutation that takes vertex i of a to vertex target_of[i] of b. Both must
// have the same model and penalty.
CodeDistance code_distance(const SparseCodes& a, const SparseCodes& b, const Indices& target_of);

}  // namespace flexform::surfaces

// The coding problem of one vertex, in the form that all four models share:
//   minimise  sum cost_k |c_k| + sum_d (A c - target)_d^2 / (2 softness_d),
// where a softness of zero makes row d an equation. Its dual has only three or four variables:
//   maximise  target . z - sum_d softness_d z_d^2 / 2,  subject to |a_k . z| <= cost_k.
// The last row is the sum of c; where a model has none, it is zero throughout.
#pragma once

#include <Eigen/Core>
#include <vector>

namespace flexform::surfaces {

using Dual = Eigen::Matrix<double, 4, 1, Eigen::DontAlign>;

struct Atom {
  Dual column;
  double cost;
  int point;
};

struct CodeProblem {
  std::vector<Atom> atoms;  // cheapest first
  Dual target;
  double softness;  // of the three rows in space
  bool sums_to_one;
};

struct Term {
  int atom;
  double coefficient;
};

struct CodeSolution {
  std::vector<Term> terms;
  Dual dual;  // feasible for the atoms that the problem had
  bool converged;
};

// Each solver may be called again after atoms were appended, and goes on from where it was.
class CodeSolverBase {
 public:
  virtual ~CodeSolverBase() = default;
  virtual void start(const CodeProblem& problem) = 0;
  virtual void solve(const CodeProblem& problem, CodeSolution& solution) = 0;
};

// The objective. The equations of a linear program are taken as met.
double objective(const CodeProblem& problem, const std::vector<Term>& terms);

}  // namespace flexform::surfaces

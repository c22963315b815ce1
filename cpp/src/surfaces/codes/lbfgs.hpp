// Plain L-BFGS stalls on the kinks of |c|. Here it minimises a sequence of smooth functions, the
// augmented Lagrangians of the dual, whose multipliers are the code.
#pragma once

#include <vector>

#include "surfaces/codes/problem.hpp"

namespace flexform::surfaces {

class LbfgsSolver final : public CodeSolverBase {
 public:
  explicit LbfgsSolver(int memory) : memory_(memory) {}
  void start(const CodeProblem& problem) override;
  void solve(const CodeProblem& problem, CodeSolution& solution) override;

 private:
  struct Evaluation {
    Dual at, gradient;
  };
  struct Update {
    Dual step, change;  // s and y of eq. 6
    double rho, alpha;
  };

  Evaluation evaluate(const CodeProblem& problem, const Dual& at) const;
  Dual direction(const Dual& gradient);
  bool search_line(const CodeProblem& problem, const Dual& direction, Evaluation& point) const;
  void minimise(const CodeProblem& problem);

  int memory_;
  std::vector<Term> working_;  // the atoms that have been in question, with their multipliers
  std::vector<Update> updates_;
  Dual dual_;
  double stiffness_ = 1;
};

}  // namespace flexform::surfaces

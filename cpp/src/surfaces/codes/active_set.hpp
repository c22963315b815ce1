// Goldfarb and Idnani's method on the dual: the atom whose constraint is most violated enters, and
// atoms leave as their coefficients reach zero.
#pragma once

#include <array>
#include <vector>

#include "surfaces/codes/problem.hpp"

namespace flexform::surfaces {

class ActiveSetSolver final : public CodeSolverBase {
 public:
  void start(const CodeProblem& problem) override;
  void solve(const CodeProblem& problem, CodeSolution& solution) override;

 private:
  struct Member {
    Dual normal;  // the atom's column, times the sign of its coefficient
    double cost, sign, weight;
    int atom;  // -1 for an artificial variable
  };
  struct Step {
    Dual dual;
    std::array<double, 4> weights;
  };

  bool solve_system(const CodeProblem& problem, const Dual& force, bool with_costs,
                    Step& step) const;
  bool settle(const CodeProblem& problem);
  bool enter(const CodeProblem& problem, const Member& entering);

  std::vector<Member> members_;
  Dual dual_;
};

}  // namespace flexform::surfaces

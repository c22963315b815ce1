// The coding problem of one vertex, in the form that all four models share:
//   minimise  sum cost_k |c_k| + sum_d (A c - target)_d^2 / (2 softness_d),
// where a softness of zero makes row d an equation. Its dual has only three or four variables:
//   maximise  target . z - sum_d softness_d z_d^2 / 2,  subject to |a_k . z| <= cost_k.
// The last row is the sum of c; where a model has none, it is zero throughout.
#pragma once

#include <Eigen/Core>
#include <array>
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

// Goldfarb and Idnani's method on the dual: the atom whose constraint is most violated enters, and
// atoms leave as their coefficients reach zero.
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

// Plain L-BFGS stalls on the kinks of |c|. Here it minimises a sequence of smooth functions, the
// augmented Lagrangians of the dual, whose multipliers are the code.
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

// The objective. The equations of a linear program are taken as met.
double objective(const CodeProblem& problem, const std::vector<Term>& terms);

}  // namespace flexform::surfaces

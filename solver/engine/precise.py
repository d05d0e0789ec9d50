from marginlab.solver.solution import Cause
def solve_precisely(problem, alpha, run):
    return Cause.ROUNDING

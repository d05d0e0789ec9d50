"""Declares the window's study tabs, such as Kernels, and the views (pages) within each: their
titles, widgets and requirements. It imports no Qt, because lesson files are checked against it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

from marginlab.solver.scene.parts import Part

from . import needs as need

WHOLE_ANSWER = (
    *(Part.STATUS, Part.BOUNDARY, Part.W, Part.B, Part.WIDTH, Part.OBJECTIVE),
    *(Part.ALPHA, Part.XI, Part.F, Part.SUPPORT, Part.ERRORS),
)


@dataclass(frozen=True)
class ViewListing:
    """What is known of a study view before its widget is built."""

    widget: str
    """Its module in gui/tabs/ and its class. Views of a tab that name the same class share one."""
    title: str
    about: str
    """The sentence that the view starts with."""
    needs: tuple[need.Need, ...] = ()
    reveals: Collection[Part] = WHOLE_ANSWER
    """The parts of the answer that it gives away. While one of them is hidden, so is the view."""
    works_unsolved: bool = False
    """If so, hiding the answer leaves the view in place, and only withholds the optimum from it."""
    group: str = ""
    """Views of one group share a button with this title, and get a second row of their own."""
    keywords: str = ""
    """More words that the search finds it by."""


@dataclass(frozen=True)
class TabListing:
    title: str
    icon: str
    """The name of a Lucide icon."""
    about: str
    """A few words, for someone who has never opened it."""
    views: Mapping[str, ViewListing]


PATH_NEEDS = (need.LINEAR, need.BIAS, need.HINGE, need.ONE_C)

_weight_space = partial(
    ViewListing, "weight_space.WeightSpaceView", works_unsolved=True, group="Weight space"
)
_GEOMETRY = {
    "projection": ViewListing(
        "weight_vector.ProjectionView",
        "Margin",
        "The points are projected onto the direction of w, where the margin can be measured.",
        (need.CLASSES, need.INNER_PRODUCT),
        reveals=(Part.BOUNDARY, Part.MARGINS),
        keywords="projection geometric margin distance bias",
    ),
    "sum": ViewListing(
        "weight_vector.SumView",
        "w as a sum",
        "The weight vector w is a sum, with one arrow for each support vector.",
        (need.CLASSES, need.INNER_PRODUCT),
        reveals=(Part.W, Part.ALPHA),
        keywords="weight vector representer",
    ),
    "one_b": _weight_space(
        "Fixed b",
        "The axes are the weights w₁ and w₂, so that each training point becomes a line.",
        needs=(need.LINEAR, need.PLANE),
        reveals=(Part.W, Part.B),
        keywords="feasible region constraints",
    ),
    "any_b": _weight_space(
        "Any b",
        "The axes are the weights w₁ and w₂, and each pair of opposite points becomes a line.",
        needs=(need.LINEAR, need.PLANE, need.BIAS, need.HARD),
        reveals=(Part.W,),
    ),
}
_QP_NEEDS = (need.KNOWN_FORMULAS, need.EXPLICIT_FEATURES)
_qp = partial(ViewListing, needs=_QP_NEEDS, works_unsolved=True, group="QP")
_DUALITY = {
    "problems": ViewListing(
        "duality.PrimalDualView",
        "Problems",
        "The primal and the dual problem are solved separately, and reach the same optimum.",
        (need.KNOWN_FORMULAS,),
        keywords="duality gap strong duality objective",
    ),
    "constraints": _qp(
        "qp.ConstraintsView",
        "Constraints",
        "The primal is a quadratic programme (QP). These are its constraints for your points.",
        keywords="quadratic program programming",
    ),
    "matrices": _qp(
        "qp.MatricesView",
        "Matrices",
        "These matrices give the primal problem to a quadratic programming (QP) solver.",
    ),
    "lagrangian": ViewListing(
        "duality.LagrangianView",
        "Lagrangian",
        "The Lagrangian L is the objective, less each constraint times its Lagrange multiplier.",
        (need.KNOWN_FORMULAS,),
        keywords="stationarity bias",
    ),
    "kkt": ViewListing(
        "duality.KKTView",
        "KKT",
        "A solution is optimal exactly when it meets the Karush–Kuhn–Tucker (KKT) conditions.",
        (need.KNOWN_FORMULAS,),
        keywords="complementary slackness feasibility certificate",
    ),
    "try": ViewListing(
        "weak_duality.WeakDualityView",
        "Try α",
        "Choose the multipliers α yourself. The dual objective D never exceeds the primal's P.",
        keywords="weak duality",
    ),
}
_LOSS = {
    "loss": ViewListing(
        "loss.LossView",
        "Loss",
        "Each point is drawn on the loss function of the SVM, beside other common losses.",
        (need.KNOWN_FORMULAS,),
        reveals=(Part.F, Part.XI, Part.ERRORS),
        works_unsolved=True,
        keywords="hinge squared logistic zero-one epsilon-insensitive",
    )
}
_path = partial(ViewListing, "path.PathView", needs=PATH_NEEDS)
_PATH = {
    "alpha": _path(
        "α",
        "The multipliers α, the margin and the total slack Σξ are drawn for every value of C.",
        keywords="C path breakpoints regularization",
    ),
    "share": _path(
        "α/C",
        "Each multiplier α is drawn as a fraction of its upper bound C, for every value of C.",
    ),
    "trade": _path(
        "Trade-off",
        "C sets the trade-off between a small ½‖w‖² (a wide margin) and a small total slack Σξ.",
    ),
}
_KERNELS = {
    "features": ViewListing(
        "feature_space.FeatureSpaceView",
        "Feature space",
        "The feature map Φ moves each point x to z = Φ(x), where the boundary is a hyperplane.",
        (need.CLASSES,),
        reveals=(Part.BOUNDARY,),
        works_unsolved=True,
        keywords="feature map transform phi",
    ),
    "lift": ViewListing(
        "plot_3d.View3D",
        "3-D",
        "With a third coordinate z, a plane can separate points that no line separates.",
        (need.CLASSES, need.PLANE_OR_SPACE),
        reveals=(Part.BOUNDARY,),
        works_unsolved=True,
        keywords="lift 3D three dimensions",
    ),
    "gram": ViewListing(
        "gram.GramView",
        "Gram matrix",
        "The Gram matrix holds K(x, z) = Φ(x)·Φ(z) for each pair of training points x and z.",
        (need.ANY_KIND,),
        reveals=(),
        keywords="kernel matrix eigenvalues Mercer distance cosine angle",
    ),
}
_algorithm = partial(ViewListing, "algorithms.AlgorithmView")
_SOLVER = {
    "steps": _algorithm(
        "Each step",
        "A training algorithm improves the boundary on the plot, one step at a time.",
        keywords="solver optimiser iterations perceptron PLA SGD stochastic subgradient gradient "
        "descent Pegasos SMO learning rate update",
    ),
    "chart": _algorithm(
        "Convergence",
        "The charts compare each step's objective and errors with those of the optimum.",
        keywords="training loss curve iterations",
    ),
    "passes": _algorithm(
        "Each pass",
        "The table gives the accuracy after each pass. Click a pass to see its weights.",
        keywords="epochs passes",
    ),
}
_theory = partial(ViewListing, reveals=())
_vc = partial(_theory, "shattering.ShatteringView", needs=(need.ANY_KIND,), group="VC dimension")
_trials = partial(_theory, "trials.TrialsView", needs=(need.CLASSES,), group="Repeated trials")
_THEORY = {
    "three": _vc(
        "3 points",
        "Points are shattered if a line can separate them however they are labelled.",
        keywords="shattering dichotomies",
    ),
    "four": _vc(
        "4 points",
        "No four points in the plane are shattered: some dichotomy has no separating line.",
    ),
    "errors": _trials(
        "Test error",
        "The SVM is trained on many random samples. The chart shows how its test error varies.",
        keywords="experiment variance generalization",
    ),
    "contest": _trials(
        "Perceptron",
        "The SVM and the perceptron are trained on the same samples. Each dot is one sample.",
    ),
    "support": _trials(
        "Support vectors",
        "The SVM is trained on many random samples. The chart counts its support vectors.",
    ),
}
_tuning = partial(ViewListing, needs=(need.ANY_KIND,), group="2. Tune")
_testing = partial(ViewListing, group="3. Test")
_LAB = {
    "split": ViewListing(
        "split.SplitView",
        "1. Split",
        "Hold out a test set. It takes no part in training or tuning, so its score is fair.",
        (need.ANY_KIND,),
        reveals=(),
        keywords="train test split holdout held out seed fraction stratified",
    ),
    "tune": _tuning(
        "tuning.SearchView",
        "Grid search",
        "Each setting is scored on training points that are held out. Click one to apply it.",
        reveals=(Part.ERRORS,),
        keywords="cross-validation folds hyperparameters choosing C gamma sigma overfitting",
    ),
    "table": _tuning(
        "tuning.ComparisonView",
        "Compare",
        "The model is trained on the whole training set at each setting. Click one to apply it.",
        keywords="table number of support vectors",
    ),
    "loo": _tuning(
        "leave_one_out.LeaveOneOutView",
        "Leave one out",
        "Each training point is predicted by the model that is trained on all the others.",
        reveals=(Part.ERRORS, Part.SUPPORT),
        keywords="leave-one-out LOO LOOCV bound",
    ),
    "test": _testing(
        "scores.ScoresView",
        "Scores",
        "The test scores estimate how well the model will do on new points.",
        (need.ANY_KIND,),
        reveals=(Part.ERRORS,),
        keywords="test set error confusion matrix accuracy interval precision recall F1 MSE MAE R2",
    ),
    "curves": _testing(
        "roc.RocView",
        "ROC",
        "Predict +1 where f > a threshold. Drag along a curve to move the threshold on the plot.",
        (need.CLASSES,),
        reveals=(Part.BOUNDARY, Part.ERRORS),
        keywords="AUC precision-recall curve average precision sensitivity specificity",
    ),
    "calibration": _testing(
        "roc.CalibrationView",
        "Probability",
        "Platt scaling turns f into a probability. Good probabilities lie along the diagonal.",
        (need.CLASSES,),
        reveals=(Part.F, Part.ERRORS),
        keywords="calibration reliability Brier probabilities",
    ),
    "weights": _testing(
        "feature_weights.FeatureWeightsView",
        "Weights",
        "In f(x) = w·x + b, each feature has one weight. The largest weights come first.",
        (need.ANY_KIND, need.LINEAR),
        reveals=(Part.W,),
        keywords="coefficients feature importance image pixels",
    ),
    "predict": ViewListing(
        "prediction.PredictionView",
        "4. Predict",
        "Use the trained model on new points, which need no labels.",
        (need.ANY_KIND,),
        reveals=(Part.F,),
        keywords="predictions classify unlabelled scikit-learn sklearn",
    ),
}
_HOMEWORK = {
    "working": ViewListing(
        "worked_solution.WorkedSolutionView",
        "Working",
        "The problem for these points is solved by hand, one step at a time.",
        (need.SOLVABLE_BY_HAND,),
        works_unsolved=True,
        keywords="worked solution",
    ),
    "check": ViewListing(
        "own_answer.CheckView",
        "Check my answer",
        "Type your own α, boundary or margin to have it checked.",
        (need.SOLVABLE_BY_HAND,),
        works_unsolved=True,
    ),
    "practice": ViewListing(
        "own_answer.PracticeView",
        "Practice",
        "Solve a new exercise by hand. Its answer stays hidden until you have it right.",
        (need.ANY_KIND,),
        works_unsolved=True,
        keywords="exercise worksheet",
    ),
}

TABS = {
    "geometry": TabListing("Geometry", "move-up-right", "The margin and the vector w", _GEOMETRY),
    "duality": TabListing("Primal and Dual", "scale", "The QP, the Lagrangian and KKT", _DUALITY),
    "loss": TabListing("Loss Functions", "trending-down", "The hinge loss and others", _LOSS),
    "path": TabListing("Regularisation", "chart-line", "The optimum for every C", _PATH),
    "kernels": TabListing("Kernels", "spline", "Feature space and the Gram matrix", _KERNELS),
    "solver": TabListing("Training Algorithms", "footprints", "One step at a time", _SOLVER),
    "theory": TabListing("Generalisation", "dices", "The VC dimension, and trials", _THEORY),
    "lab": TabListing("Train and Test", "target", "Split, tune, test and predict", _LAB),
    "homework": TabListing("Homework", "notebook-pen", "Worked solutions and practice", _HOMEWORK),
}
"""In this order they get Alt+1 to Alt+9."""

FORMER_NAMES = {
    "qp": "duality/constraints",
    "weights": "geometry/one_b",
    "along_w": "geometry/sum",
    "features": "kernels/features",
    "lift": "kernels/lift",
    "gram": "kernels/gram",
    "shattering": "theory/three",
    "trials": "theory/errors",
    "generalisation": "lab/test",
    "generalisation/fresh": "lab/split",
    "generalisation/held_out": "lab/split",
    "tuning": "lab/tune",
}
"""Where each tab, or "tab/view", that an older lesson file may name is now."""


def resolve_view(tab: str, view: str | None = None) -> tuple[str, str]:
    """The present names of a tab and its view. A view that the tab lacks means its first."""
    moved = FORMER_NAMES.get(f"{tab}/{view}", "")
    if moved:
        view = None
    tab, _, default = (moved or FORMER_NAMES.get(tab, tab)).partition("/")
    views = TABS[tab].views
    return tab, view if view and view in views else default or next(iter(views))

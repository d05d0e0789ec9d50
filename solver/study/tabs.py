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

    title: str
    widget: str
    """Its module in gui/tabs/ and its class. Views of a tab that name the same class share one."""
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

_GEOMETRY = {
    "projection": ViewListing(
        "Margin",
        "weight_vector.ProjectionView",
        "The points are projected onto the direction of w, where the margin can be measured.",
        (need.CLASSES, need.INNER_PRODUCT),
        reveals=(Part.BOUNDARY, Part.MARGINS),
        keywords="projection geometric margin distance bias",
    ),
    "sum": ViewListing(
        "w as a sum",
        "weight_vector.SumView",
        "The weight vector w is a sum, with one arrow for each support vector.",
        (need.CLASSES, need.INNER_PRODUCT),
        reveals=(Part.W, Part.ALPHA),
        keywords="weight vector representer",
    ),
    "one_b": ViewListing(
        "Fixed b",
        "weight_space.WeightSpaceView",
        "The axes are the weights w₁ and w₂, so that each training point becomes a line.",
        (need.LINEAR, need.PLANE),
        reveals=(Part.W, Part.B),
        works_unsolved=True,
        group="Weight space",
        keywords="feasible region constraints",
    ),
    "any_b": ViewListing(
        "Any b",
        "weight_space.WeightSpaceView",
        "The axes are the weights w₁ and w₂, and each pair of opposite points becomes a line.",
        (need.LINEAR, need.PLANE, need.BIAS, need.HARD),
        reveals=(Part.W,),
        works_unsolved=True,
        group="Weight space",
    ),
}
_DUALITY = {
    "problems": ViewListing(
        "Problems",
        "duality.PrimalDualView",
        "The primal and the dual problem are solved separately, and reach the same optimum.",
        (need.KNOWN_FORMULAS,),
        keywords="duality gap strong duality objective",
    ),
    "constraints": ViewListing(
        "Constraints",
        "qp.ConstraintsView",
        "The primal is a quadratic programme (QP). These are its constraints for your points.",
        (need.KNOWN_FORMULAS, need.EXPLICIT_FEATURES),
        works_unsolved=True,
        group="QP",
        keywords="quadratic program programming",
    ),
    "matrices": ViewListing(
        "Matrices",
        "qp.MatricesView",
        "These matrices give the primal problem to a quadratic programming (QP) solver.",
        (need.KNOWN_FORMULAS, need.EXPLICIT_FEATURES),
        works_unsolved=True,
        group="QP",
    ),
    "lagrangian": ViewListing(
        "Lagrangian",
        "duality.LagrangianView",
        "The Lagrangian L is the objective, less each constraint times its Lagrange multiplier.",
        (need.KNOWN_FORMULAS,),
        keywords="stationarity bias",
    ),
    "kkt": ViewListing(
        "KKT",
        "duality.KKTView",
        "A solution is optimal exactly when it meets the Karush–Kuhn–Tucker (KKT) conditions.",
        (need.KNOWN_FORMULAS,),
        keywords="complementary slackness feasibility certificate",
    ),
    "try": ViewListing(
        "Try α",
        "weak_duality.WeakDualityView",
        "Choose the multipliers α yourself. The dual objective D never exceeds the primal's P.",
        keywords="weak duality",
    ),
}
_LOSS = {
    "loss": ViewListing(
        "Loss",
        "loss.LossView",
        "Each point is drawn on the loss function of the SVM, beside other common losses.",
        (need.KNOWN_FORMULAS,),
        reveals=(Part.F, Part.XI, Part.ERRORS),
        works_unsolved=True,
        keywords="hinge squared logistic zero-one epsilon-insensitive",
    )
}
_PATH = {
    "alpha": ViewListing(
        "α",
        "path.PathView",
        "The multipliers α, the margin and the total slack Σξ are drawn for every value of C.",
        PATH_NEEDS,
        keywords="C path breakpoints regularization",
    ),
    "share": ViewListing(
        "α/C",
        "path.PathView",
        "Each multiplier α is drawn as a fraction of its upper bound C, for every value of C.",
        PATH_NEEDS,
    ),
    "trade": ViewListing(
        "Trade-off",
        "path.PathView",
        "C sets the trade-off between a small ½‖w‖² (a wide margin) and a small total slack Σξ.",
        PATH_NEEDS,
    ),
}
_KERNELS = {
    "features": ViewListing(
        "Feature space",
        "feature_space.FeatureSpaceView",
        "The feature map Φ moves each point x to z = Φ(x), where the boundary is a hyperplane.",
        (need.CLASSES,),
        reveals=(Part.BOUNDARY,),
        works_unsolved=True,
        keywords="feature map transform phi",
    ),
    "lift": ViewListing(
        "3-D",
        "plot_3d.View3D",
        "With a third coordinate z, a plane can separate points that no line separates.",
        (need.CLASSES, need.PLANE_OR_SPACE),
        reveals=(Part.BOUNDARY,),
        works_unsolved=True,
        keywords="lift 3D three dimensions",
    ),
    "gram": ViewListing(
        "Gram matrix",
        "gram.GramView",
        "The Gram matrix holds K(x, z) = Φ(x)·Φ(z) for each pair of training points x and z.",
        (need.ANY_KIND,),
        reveals=(),
        keywords="kernel matrix eigenvalues Mercer distance cosine angle",
    ),
}
_SOLVER = {
    "steps": ViewListing(
        "Each step",
        "algorithms.AlgorithmView",
        "A training algorithm improves the boundary on the plot, one step at a time.",
        keywords="solver optimiser iterations perceptron PLA SGD stochastic subgradient gradient "
        "descent Pegasos SMO learning rate update",
    ),
    "chart": ViewListing(
        "Convergence",
        "algorithms.AlgorithmView",
        "The charts compare each step's objective and errors with those of the optimum.",
        keywords="training loss curve iterations",
    ),
    "passes": ViewListing(
        "Each pass",
        "algorithms.AlgorithmView",
        "The table gives the accuracy after each pass. Click a pass to see its weights.",
        keywords="epochs passes",
    ),
}
_shattering = partial(ViewListing, needs=(need.ANY_KIND,), reveals=(), group="VC dimension")
_trials = partial(ViewListing, needs=(need.CLASSES,), reveals=(), group="Repeated trials")
_THEORY = {
    "three": _shattering(
        "3 points",
        "shattering.ShatteringView",
        "Points are shattered if a line can separate them however they are labelled.",
        keywords="shattering dichotomies",
    ),
    "four": _shattering(
        "4 points",
        "shattering.ShatteringView",
        "No four points in the plane are shattered: some dichotomy has no separating line.",
    ),
    "errors": _trials(
        "Test error",
        "trials.TrialsView",
        "The SVM is trained on many random samples. The chart shows how its test error varies.",
        keywords="experiment variance generalization",
    ),
    "contest": _trials(
        "Perceptron",
        "trials.TrialsView",
        "The SVM and the perceptron are trained on the same samples. Each dot is one sample.",
    ),
    "support": _trials(
        "Support vectors",
        "trials.TrialsView",
        "The SVM is trained on many random samples. The chart counts its support vectors.",
    ),
}
_tuning = partial(ViewListing, needs=(need.ANY_KIND,), group="2. Tune")
_LAB = {
    "split": ViewListing(
        "1. Split",
        "split.SplitView",
        "Hold out a test set. It takes no part in training or tuning, so its score is fair.",
        (need.ANY_KIND,),
        reveals=(),
        keywords="train test split holdout held out seed fraction stratified",
    ),
    "tune": _tuning(
        "Grid search",
        "tuning.SearchView",
        "Each setting is scored on training points that are held out. Click one to apply it.",
        reveals=(Part.ERRORS,),
        keywords="cross-validation folds hyperparameters choosing C gamma sigma overfitting",
    ),
    "table": _tuning(
        "Compare",
        "tuning.ComparisonView",
        "The model is trained on the whole training set at each setting. Click one to apply it.",
        keywords="table number of support vectors",
    ),
    "loo": _tuning(
        "Leave one out",
        "leave_one_out.LeaveOneOutView",
        "Each training point is predicted by the model that is trained on all the others.",
        reveals=(Part.ERRORS, Part.SUPPORT),
        keywords="leave-one-out LOO LOOCV bound",
    ),
    "test": ViewListing(
        "Scores",
        "scores.ScoresView",
        "The test scores estimate how well the model will do on new points.",
        (need.ANY_KIND,),
        reveals=(Part.ERRORS,),
        group="3. Test",
        keywords="test set error confusion matrix accuracy interval precision recall F1 MSE MAE R2",
    ),
    "curves": ViewListing(
        "ROC",
        "roc.RocView",
        "Predict +1 where f > a threshold. Drag along a curve to move the threshold on the plot.",
        (need.CLASSES,),
        reveals=(Part.BOUNDARY, Part.ERRORS),
        group="3. Test",
        keywords="AUC precision-recall curve average precision sensitivity specificity",
    ),
    "calibration": ViewListing(
        "Probability",
        "roc.CalibrationView",
        "Platt scaling turns f into a probability. Good probabilities lie along the diagonal.",
        (need.CLASSES,),
        reveals=(Part.F, Part.ERRORS),
        group="3. Test",
        keywords="calibration reliability Brier probabilities",
    ),
    "weights": ViewListing(
        "Weights",
        "feature_weights.FeatureWeightsView",
        "In f(x) = w·x + b, each feature has one weight. The largest weights come first.",
        (need.ANY_KIND, need.LINEAR),
        reveals=(Part.W,),
        group="3. Test",
        keywords="coefficients feature importance image pixels",
    ),
    "predict": ViewListing(
        "4. Predict",
        "prediction.PredictionView",
        "Use the trained model on new points, which need no labels.",
        (need.ANY_KIND,),
        reveals=(Part.F,),
        keywords="predictions classify unlabelled scikit-learn sklearn",
    ),
}
_HOMEWORK = {
    "working": ViewListing(
        "Working",
        "worked_solution.WorkedSolutionView",
        "The problem for these points is solved by hand, one step at a time.",
        (need.SOLVABLE_BY_HAND,),
        works_unsolved=True,
        keywords="worked solution",
    ),
    "check": ViewListing(
        "Check my answer",
        "own_answer.CheckView",
        "Type your own α, boundary or margin to have it checked.",
        (need.SOLVABLE_BY_HAND,),
        works_unsolved=True,
    ),
    "practice": ViewListing(
        "Practice",
        "own_answer.PracticeView",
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

"""Writes the scene's data, split, scaling and model as a standalone scikit-learn script."""

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.needs import one_of_kinds, require
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION, UNLABELLED

from .scipy_script import feature_map_code, kernel_code, require_a_classifier, weights_by_sign

_ESTIMATORS = {
    "c-svc": ("SVC", "C"),
    "nu-svc": ("NuSVC", "nu"),
    "epsilon-svr": ("SVR", "C", "epsilon"),
    "nu-svr": ("NuSVR", "nu", "C"),
    "one-class": ("OneClassSVM", "nu"),
}
"""Each kind's class in sklearn.svm, and its arguments, which `Model` names alike."""
SKLEARN_NEEDS = (one_of_kinds(*_ESTIMATORS, reason="scikit-learn has no such kind of SVM."),)

_SCRIPT = '''\
"""The same data, split and model as in MarginLab, in scikit-learn. The data is at the end."""

{imports}
{definitions}

def main():
    table = np.loadtxt(DATA.splitlines(), delimiter=",", ndmin=2)
    X, y, is_test = table[:, :-2], table[:, -2]{whole}, table[:, -1] == 1

{remarks}    model = {model}
    model.fit(X[~is_test], y[~is_test])

    for name, rows in [("Training set", ~is_test), ("Test set", is_test)]:
        if rows.any():
            print(f"{{name}}: {{rows.sum()}} points")
            report(model, X[rows], y[rows])


def report(model, X, y):
{scores}

# Each line has the features, the label, and then 1 for a test point or 0 for a training point.
FEATURES = {features!r}
{classes}DATA = """\\
{data}"""

if __name__ == "__main__":
    main()
'''
_SCORE_CODE = {
    CLASSIFICATION: """\
    predicted = model.predict(X)
    print("errors:", (predicted != y).sum())
    print("accuracy:", metrics.accuracy_score(y, predicted))
{two_classes}\
    print(metrics.confusion_matrix(y, predicted, labels=list(CLASSES)))
""",
    REGRESSION: """\
    predicted = model.predict(X)
    print("mse:", metrics.mean_squared_error(y, predicted))
    print("mae:", metrics.mean_absolute_error(y, predicted))
    print("r2:", metrics.r2_score(y, predicted))
""",
    NOVELTY: """\
    # A point on the boundary is not an outlier, but rounding can leave its f just below 0.
    f, scale = model.decision_function(X), abs(model.score_samples(X)).max()
    print("outliers:", (f < -1e-6 * scale).sum())
""",
}
_BINARY_CODE = """\
    print("precision:", metrics.precision_score(y, predicted, zero_division=np.nan))
    print("recall:", metrics.recall_score(y, predicted, zero_division=np.nan))
    print("f1:", metrics.f1_score(y, predicted, zero_division=np.nan))
    print("auc:", metrics.roc_auc_score(y, model.decision_function(X)))
"""
_STANDARDISE = """

def standardise(X):
    # The points were edited after standardising, so StandardScaler would find other values.
    mean, std = {mean}, {std}
    return (X - mean) / std
"""


def sklearn_script(trained: TrainedModel | None) -> str:
    """A script that needs no other file, and prints the scores that MarginLab shows."""
    if trained is None:
        raise InputError("There is no trained model to write a scikit-learn script for.")
    data, model, task = trained.data, trained.model, trained.data.task
    require(Scene(data, model), *SKLEARN_NEEDS)
    rows = np.flatnonzero(trained.true_classes != UNLABELLED)
    imports, steps, definitions = ["import numpy as np"], [], ""
    if task.has_labels:
        imports.append("from sklearn import metrics")
    name, arguments = _estimator_and_arguments(trained)
    estimator = f"{name}({', '.join(f'{key}={code}' for key, code in arguments.items())})"
    if trained.is_multiclass and model.multiclass == "ovr":
        imports.append("from sklearn.multiclass import OneVsRestClassifier")
        estimator = f"OneVsRestClassifier({estimator})"
    if data.scaling and data.scaling == data.standardized().scaling:
        steps.append("StandardScaler()")
    elif data.scaling:
        definitions = _STANDARDISE.format(mean=data.scaling.mean, std=data.scaling.std)
        steps.append("FunctionTransformer(standardise)")
    if model.kernel.name == "transform":
        definitions += feature_map_code(model.kernel, len(data.features))
        steps.append("FunctionTransformer(phi)")
    elif model.kernel.name == "custom":
        definitions += kernel_code(model.kernel)
    if steps:
        names = ", ".join(sorted({step.partition("(")[0] for step in steps}))
        imports.append("from sklearn.pipeline import make_pipeline")
        imports.append(f"from sklearn.preprocessing import {names}")
        estimator = "".join(["make_pipeline(\n", *(f"        {s},\n" for s in (*steps, estimator))])
        estimator += "    )"
    imports.append(f"from sklearn.svm import {name}")

    codes = list(range(len(trained.classes))) if trained.is_multiclass else [-1, 1]
    classes = dict(zip(codes, trained.classes, strict=True))
    truth = trained.true_classes[rows]
    labels = np.take(codes, truth) if data.targets is None else data.targets[rows]
    columns = [*data.in_file_units[rows].T, labels, (data.uses[rows] == Use.TEST).astype(int)]
    lines = zip(*(column.tolist() for column in columns), strict=True)
    remarks = "    # The small tol makes the answer agree with MarginLab's.\n"
    if model.hard:
        remarks += "    # With this C or any larger one, the soft margin is the hard margin.\n"
    return _SCRIPT.format(
        imports="\n".join(imports),
        definitions=definitions.rstrip("\n") + "\n" if definitions else "",
        whole=".astype(int)" if task.has_classes else "",
        remarks=remarks,
        model=estimator,
        scores=_SCORE_CODE[task].format(two_classes="" if trained.is_multiclass else _BINARY_CODE),
        features=list(data.features),
        classes=f"CLASSES = {classes!r}\n" if task.has_classes else "",
        data="".join(",".join(map(repr, row)) + "\n" for row in lines),
    )


def _estimator_and_arguments(trained: TrainedModel) -> tuple[str, dict[str, object]]:
    """The name of its class in sklearn.svm, and its arguments as code."""
    model, kernel, in_force = trained.model, trained.model.kernel, trained.model.in_force
    name, *keys = _ESTIMATORS[model.type]
    arguments: dict[str, object] = {key: getattr(model, key) for key in keys}
    plain_kernel = kernel.name in ("linear", "transform")
    if model.changed_variants and name != "SVC":
        raise InputError(
            f"scikit-learn's {name} does not solve this variant. Export the scipy script instead."
        )
    for optimum in trained.answers:
        require_a_classifier(optimum)
    if "hard" in in_force:
        arguments["C"] = float(f"{10 * max(best.alpha.max() for best in trained.answers):.2g}")
    elif "balanced" in in_force:
        arguments["class_weight"] = '"balanced"'
    elif any(best.problem.weights is not None for best in trained.answers):
        arguments["class_weight"] = _class_weights(trained)
    loss = "squared_hinge" if "loss" in in_force else "hinge"
    is_one_against_one = trained.is_multiclass and model.multiclass == "ovo"
    if "bias" in in_force and plain_kernel and not is_one_against_one:
        arguments |= {"loss": f'"{loss}"', "fit_intercept": False, "max_iter": "1_000_000"}
        return "LinearSVC", arguments | {"tol": "1e-6"}
    if "loss" in in_force or "bias" in in_force:
        raise InputError(
            "scikit-learn has no SVM that solves this problem: its SVC has a bias and the hinge "
            "loss, and its LinearSVC penalises the bias. Export the scipy script instead."
        )
    code = {"transform": '"linear"', "custom": "kernel"}.get(kernel.name, f'"{kernel.name}"')
    if not (plain_kernel or kernel.name == "custom"):
        arguments |= {key: getattr(kernel, key) for key in kernel.family.parameters}
    return name, {"kernel": code} | arguments | {"tol": "1e-6"}


def _class_weights(trained: TrainedModel) -> dict[int, float]:
    """The estimator's `class_weight`, keyed by the labels that the script uses."""
    model, problem = trained.model, trained.answers[0].problem
    if trained.is_multiclass and model.multiclass == "ovo" and len(model.class_weights) > 2:
        return dict(enumerate(model.class_weights))
    binary = not trained.is_multiclass and problem.weights is not None
    if binary and (sides := weights_by_sign(problem.y, np.asarray(problem.weights))):
        return sides
    raise InputError(
        "scikit-learn's class weights cannot express these, because several classes share one "
        "side of a problem. Use one against one, or balanced weights."
    )

"""The checks that every runtime must pass, with nothing but `json`.

    RUNTIME tests/runtimes/checks.py FOLDER MODULE

FOLDER holds a copy of purelr that imports as MODULE. Run it from the project's root.
"""

import json
import sys
from array import array

sys.path.insert(0, sys.argv[1])
lr = __import__(sys.argv[2], None, None, ["fit"])
SINGLE = 1.0 + 2.0**-30 == 1.0
TOLERANCE = 3e-4 if SINGLE else 1e-12


def stored(name):
    return open("tests/data/" + name)


def require_close(what, got, true, tolerance=TOLERANCE, floors=None):
    assert len(got) == len(true), what
    for a, b, floor in zip(got, true, floors or [0] * len(true)):
        assert abs(a - b) <= tolerance * max(abs(b), floor), (what, a, b)


def raised(call, *args, **options):
    try:
        call(*args, **options)
    except lr.PurelrError as error:
        return type(error).__name__
    return None


def check_suite():
    """32-bit floats cannot hold the data of the harder grades."""
    errors = {"separated": "SeparationError", "rank_deficient": "CollinearityError"}
    with stored("suite-v1.json") as file:
        lines = [line.rstrip()[:-1] for line in file][1:]
    lines[-1] = lines[-1][:-1]
    for line in lines:  # One at a time, for a small heap.
        case = json.loads(line)
        name, answer = case["name"], case["answer"]
        if answer["verdict"] in errors:
            assert raised(lr.fit, **case["problem"]) == errors[answer["verdict"]], name
        elif case["grade"] == 1 or not SINGLE:
            model = lr.fit(**case["problem"])
            peaks = [max(map(abs, column)) for column in zip(*case["problem"]["X"])]
            floors = [0.01] * int(model.has_intercept) + [0.01 / peak for peak in peaks]
            require_close(name, model.params, answer["params"], floors=floors)  # As `check` judges.
            for got, bound, true in zip(model.params, model.error_bound, answer["params"]):
                assert SINGLE or abs(got - true) <= bound, name  # 32 bits also round the data.
            require_close(name, [model.loglik], [answer["loglik"]])
            if answer["stderr"]:
                require_close(name, model.stderr, answer["stderr"])


def check_saved_model():
    with stored("model-v1.json") as file:
        model = lr.Model.from_dict(json.load(file))
    bird = {"species": "Adelie", "island": "Torgersen", "bill_length_mm": 39.1, "year": 2007}
    bird.update({"bill_depth_mm": 18.7, "flipper_length_mm": 181, "body_mass_g": 3750})
    require_close("record", model.predict_proba([bird]), [0.6518604866330057])
    assert model.predict([bird]) == ["male"] and "species[Gentoo]" in model.summary()
    again = lr.Model.from_dict(json.loads(json.dumps(model.to_dict())))
    require_close("round trip", again.params, model.params, 1e-6 if SINGLE else 0)
    bird["island"] = "Atlantis"
    assert raised(model.predict, [bird]) == raised(model.predict, [{}]) == "InputError"


def check_saved_formula():
    """Version 2, with terms. R gives the probability."""
    with stored("model-v2.json") as file:
        model = lr.Model.from_dict(json.load(file))
    birds = [{"species": "Gentoo", "year": "2008", "body_mass_g": 5000, "bill_depth_mm": 15}]
    require_close(
        "formula", model.predict_proba(birds), [0.365637258088666], 1e-2 if SINGLE else 1e-9
    )


def check_columns_far_from_zero():
    """With 32-bit floats each is right, or is an error that says what to do."""
    with stored("model-timestamp.json") as file:
        saved = json.load(file)
    times, y = [1798880000 + 20 * i for i in range(6)], [0, 0, 1, 0, 1, 1]
    true = [1 / (1 + 2.718281828 ** (1.2140275859 * (2.5 - i))) for i in range(6)]
    model = lr.Model.from_dict(saved)
    for X in ([[t] for t in times], [{"t": t} for t in times], {"t": list(map(str, times))}):
        require_close("timestamps", model.predict_proba(X), true, 1e-4)
    coded = lr.Model.from_params([0, 1], names=[lr.Feature("k", [20240100, 20240101])])
    assert coded.decision_function({"k": [20240101, "20240100"]}) == [1, 0]
    assert raised(coded.predict, {"k": [20240099]}) == "InputError"
    if not SINGLE:
        return
    assert raised(coded.predict, {"k": [20240101.0]}) == "InputError"
    assert "as an int" in message(model.predict_proba, [[float(times[1])]])
    del saved["centres"]  # As in version 1.
    assert "rounding in t" in message(lr.Model.from_dict(saved).predict, [[times[1]]])
    assert "Subtract 179888" in message(lr.fit, [[t] for t in times], y)
    advice = message(lr.fit, [[47.3766 + i / 10000] for i in range(6)], y)
    assert "Subtract 47.376" in advice and "constant" not in advice


def message(call, *args):
    try:
        return repr(call(*args))
    except lr.PurelrError as error:
        return str(error)


def check_inference():
    X, y, weights = [[0], [0], [1], [1]], [True, False, True, False], [2, 6, 9, 3]
    model = lr.fit(X, y, weights=weights, weight_kind="frequency")
    null = lr.fit([[]] * 4, y, weights=weights)
    statistic = null.deviance - model.deviance
    require_close(
        "tests", [model.tests()[0].statistic, model.test_against(null).statistic], [statistic] * 2
    )
    require_close("p", [model.p_values[1], model.tests()[0].p], [0.0371174, 0.0248810], 1e-4)
    require_close("robust", model.robust_stderr, model.stderr)
    require_close("leverage", model.leverage(), [0.25, 0.75, 0.75, 0.25])
    require_close("AUC", [model.evaluate(X, y, weights).auc()], [49 / 66])
    require_close(
        "descent", lr.fit(X, y, weights=weights, solver="gd").params, model.params, 30 * TOLERANCE
    )
    for limit in model.intervals(method="profile")[1]:
        rest = lr.fit([[]] * 4, y, weights=weights, offset=[0, 0, limit, limit])
        require_close(
            "profile",
            [rest.deviance - model.deviance],
            [3.841458820694124],
            1e-3 if SINGLE else 1e-9,
        )
    for bad in (float("nan"), float("inf"), None, "1"):
        assert (
            raised(lr.fit, [[0], [0], [bad]], [0, 1, 1])
            == raised(model.predict, [[bad]])
            == "InputError"
        )


def check_a_large_fit():
    """2000 by 10 from arrays, which MicroPython must manage in its default heap."""
    state, X, y = 1, [None] * 2000, [None] * 2000  # A list that grows needs twice the room.
    for i in range(2000):
        row = array("d")
        for _ in range(11):
            state = state * 75 % 65537
            row.append((state - 32768) / 16384)
        X[i], y[i] = row[:10], row[0] + row[1] / 2 - row[2] / 4 > 2 * row[10]
    with stored("large_fit.json") as file:
        true = json.load(file)
    for fit in (lambda: lr.fit(X, y), lambda: lr.fit_stream(lambda: zip(X, y))):
        model = fit()
        for got, bound, value in zip(model.params, model.error_bound, true):
            assert abs(got - value) <= bound  # These data are exact in 32 bits.
        assert max(abs(a - b) for a, b in zip(model.params + model.stderr, true)) < TOLERANCE
        del model


def check_oracle():
    """Every bit of every answer, and the bounds themselves."""
    oracle = __import__(sys.argv[2] + ".oracle", None, None, ["suite"])
    answers = {case["name"]: case["answer"] for case in oracle.suite()["cases"]}
    with stored("suite-v1.json") as file:
        for case in json.load(file)["cases"]:
            assert all(answers[case["name"]][key] == v for key, v in case["answer"].items())
    with stored("certificate-v1.json") as file:
        certificate, problem = json.load(file), ([[1], [2], [3], [4]], [0, 1, 0, 1])
    claims = oracle.verify(certificate, *problem)
    assert oracle.certify(*problem).certificate["claims"] == dict(claims, inputs="exact")
    problem = [[x, side] for side in (1, -1) for x in (1, 2, 3, 4)], [0, 1, 0, 1] * 2
    proof = oracle.certify(*problem, digits=1000)  # A true 0 needs the longest numbers.
    assert oracle.verify(proof.certificate, *problem) and proof.decimals()[2] == "0"


print(sys.implementation.name, sys.version.split()[0], lr.selftest())
check_suite()
check_saved_model()
check_saved_formula()
check_columns_far_from_zero()
check_inference()
check_a_large_fit()
if "--oracle" in sys.argv:
    check_oracle()
print("ok")

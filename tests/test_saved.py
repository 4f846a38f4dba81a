"""Models that travel."""

import csv
import json
import pickle
from functools import partial

import pytest
from problems import PENGUINS, ROOT, close, damaged_copies, ordinary, stored

from purelr import InputError, Model, PurelrError, fit, fit_table, sigmoid
from purelr.model import centres, classifier, short_floats
from purelr.model import saved as saved_module

BIRD = {
    "species": "Adelie",
    "island": "Torgersen",
    "bill_length_mm": 39.1,
    "bill_depth_mm": 18.7,
    "flipper_length_mm": 181,
    "body_mass_g": 3750,
    "year": 2007,
    "ring": "ignored",
}


@pytest.mark.parametrize(
    "options",
    [{}, {"l1": 1}, {"firth": True}, {"intercept": False, "offset": 0.5}, {"positive": 0}],
)
def test_a_model_round_trips_exactly(options):
    X, y = ordinary()
    model = fit(X, y, **options)
    for loaded in (
        Model.from_dict(json.loads(json.dumps(model.to_dict(), allow_nan=False))),
        pickle.loads(pickle.dumps(model)),
    ):
        assert loaded.to_dict() == model.to_dict()
        assert (loaded.summary(), repr(loaded)) == (model.summary(), repr(model))
        assert loaded.predict_proba(X, 0) == model.predict_proba(X, 0)


def test_no_training_rows_are_saved():
    sizes = [len(pickle.dumps(fit(*ordinary(0, rows)))) for rows in (50, 1000)]
    assert sizes[0] == sizes[1]
    loaded = Model.from_dict(fit(*ordinary()).to_dict())
    for options in ({"method": "profile"}, {"robust": True}):
        with pytest.raises(PurelrError, match="need the training rows"):
            loaded.intervals(**options)


def test_version_1_scores_a_raw_record():
    model = Model.from_dict(stored("model-v1.json"))
    assert model.predict_proba([BIRD]) == close([0.6518604866330057])
    assert model.predict([BIRD, {**BIRD, "species": "Gentoo"}]) == ["male", "female"]
    assert model.stderr == close([term["se"] for term in stored("penguins_r.json")["coefficients"]])
    saved = model.to_dict()
    assert all(
        saved[key] == value
        for key, value in stored("model-v1.json").items()
        if key not in ("version", "features")
    )
    assert Model.from_dict(saved).summary() == model.summary()


def test_version_1_keeps_its_ways_of_reading_levels_and_marks():
    saved = stored("model-v1.json")
    saved["features"][1]["levels"] = ["0.5", "0.50", "38"]
    saved["features"][0]["levels"] = ["A7", "38", "Gentoo"]
    saved["metadata"].update(missing=["-127"], ignore_case=True)
    for model in (Model.from_dict(saved), Model.from_dict(Model.from_dict(saved).to_dict())):
        assert model.encode({**BIRD, "species": "038", "island": "0.50"})[:4] == [1, 0, 1, 0]
        assert model.encode({**BIRD, "species": "GENTOO", "island": 0.5})[:4] == [0, 1, 0, 0]
        with pytest.raises(InputError, match="missing"):
            model.encode({**BIRD, "species": "A7", "island": 38, "year": -127})


@pytest.mark.parametrize(
    "record, cause",
    [
        ({**BIRD, "species": "Emperor"}, "'species': 'Emperor'.*Adelie, Chinstrap"),
        ({**BIRD, "species": None}, "'species'.*missing"),
        ({**BIRD, "year": "late"}, "'year': 'late'"),
        ({key: BIRD[key] for key in BIRD if key != "island"}, "'island'.*missing"),
    ],
)
def test_a_bad_record_is_never_the_baseline(record, cause):
    with pytest.raises(InputError, match=f"row 1, column {cause}"):
        Model.from_dict(stored("model-v1.json")).predict([BIRD, record])


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"format": "pickle"}, "not a saved purelr model"),
        ({"version": 3}, "needs a newer purelr"),
        ({"params": [1, 2]}, "damaged: 'params'"),
        ({"classes": ["a", "a"]}, "damaged: 'classes'"),
        ({"l2": 1}, "damaged: 'covariance_root'"),
        ({"features": [{"name": "a", "levels": None}] * 9}, "damaged: 'features'"),
    ],
)
def test_a_damaged_foreign_or_newer_model(change, cause):
    with pytest.raises(InputError, match=cause):
        Model.from_dict({**stored("model-v1.json"), **change})


@pytest.mark.parametrize("version", [1, 2, "clusters", "profile", "cv"])
def test_fuzzed_models_work_or_are_refused(version):
    refused, saved = 0, stored("model-v1.json")
    if version != 1:
        options = {"clusters": {"clusters": "island"}, "cv": {"l1": "cv"}}.get(version, {})
        with PENGUINS.open() as file:
            model = fit_table(csv.DictReader(file), "sex ~ species * log(body_mass_g)", **options)
        saved = model.to_dict(method="profile" if version == "profile" else None)
    for damaged in damaged_copies(saved, 600):
        try:
            model = Model.from_dict(damaged)
            assert 0 <= model.predict_proba([BIRD])[0] <= 1 and model.summary()
        except PurelrError:
            refused += 1
    assert 400 < refused < 600


def test_pickles_of_version_1_still_open():
    model, estimator = pickle.loads((ROOT / "tests" / "data" / "model-v1.pickle").read_bytes())
    assert model.predict_proba([[4.5]]) == close(
        [sigmoid(-4.24909655047997 + 4.5 * 1.21402758585142)]
    )
    assert list(estimator.predict([[1], [6]])) == [0, 1]


def test_prediction_as_a_board_makes_it(monkeypatch):
    """tests/runtimes/checks.py does this with real 32-bit floats."""
    times, saved = [1798880000 + 20 * i for i in range(6)], stored("model-timestamp.json")
    true = Model.from_dict(saved).predict_proba([[t] for t in times])
    for module in (classifier, saved_module):
        monkeypatch.setattr(module, "DOUBLE", False)
    monkeypatch.setattr(short_floats, "could_move", partial(centres.could_move, rounding=2.0**-24))
    model = Model.from_dict(saved)
    for X in ([[t] for t in times], {"t": list(map(str, times))}):
        assert model.predict_proba(X) == close(true)
    for cell in (float(times[0]), f"{times[0]}.5"):
        with pytest.raises(InputError, match="rounding in t.*as an int"):
            model.predict_proba({"t": [cell]})
    with pytest.raises(InputError, match="Subtract a number near it"):
        Model.from_params(saved["params"]).predict([[times[0]]])
    with pytest.raises(InputError, match="'level' is missing or malformed"):
        Model.from_dict({**saved, "params": [0, saved["params"][1]]})

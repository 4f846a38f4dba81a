"""Models that travel."""

import json
import pickle

import pytest
from problems import ROOT, close, damaged_copies, ordinary, stored

from purelr import InputError, Model, PurelrError, fit, sigmoid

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
    assert model.to_dict() == stored("model-v1.json")


@pytest.mark.parametrize(
    "record, cause",
    [
        (
            {**BIRD, "species": "Emperor"},
            "species has no level 'Emperor'; it has Adelie, Chinstrap",
        ),
        ({**BIRD, "species": None}, "species has no level None"),
        ({**BIRD, "year": "2007"}, "year must be a number"),
        ({key: BIRD[key] for key in BIRD if key != "island"}, "the record has no field 'island'"),
    ],
)
def test_a_bad_record_is_never_the_baseline(record, cause):
    with pytest.raises(InputError, match=f"row 1 of X: {cause}"):
        Model.from_dict(stored("model-v1.json")).predict([BIRD, record])


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"format": "pickle"}, "not a saved purelr model"),
        ({"version": 2}, "needs a newer purelr"),
        ({"params": [1, 2]}, "damaged: 'params'"),
        ({"classes": ["a", "a"]}, "damaged: 'classes'"),
        ({"l2": 1}, "damaged: 'covariance_root'"),
        ({"features": [{"name": "a", "levels": None}] * 9}, "damaged: 'features'"),
    ],
)
def test_a_damaged_foreign_or_newer_model(change, cause):
    with pytest.raises(InputError, match=cause):
        Model.from_dict({**stored("model-v1.json"), **change})


def test_fuzzed_models_work_or_are_refused():
    refused = 0
    for damaged in damaged_copies(stored("model-v1.json"), 600):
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

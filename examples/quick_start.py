"""Fit a model, read it, and predict."""

import purelr

hours = [[0.5], [1.0], [1.5], [2.0], [2.5], [3.0], [3.5], [4.0], [4.5], [5.0]]
passed = [0, 0, 0, 1, 0, 1, 0, 1, 1, 1]

model = purelr.fit(hours, passed, names=["hours"])
print(model.summary())
print("P(pass) after 3.2 hours:", model.predict_proba([[3.2]])[0])

"""Data with no finite optimum, and Firth's remedy."""

import purelr

dose, cured = [[1], [2], [3], [4], [5], [6]], [0, 0, 0, 1, 1, 1]
try:
    purelr.fit(dose, cured, names=["dose"])
except purelr.SeparationError as error:
    print(error)

print(purelr.fit(dose, cured, names=["dose"], firth=True).summary(method="profile"))

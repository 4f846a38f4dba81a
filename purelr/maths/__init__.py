"""The formulas, each written once. `fit` and the public functions both run them.

| Formula                                  | Where                   |
| a·b, ‖v‖                                 | vector.py               |
| σ(z), logloss, and a row's derivatives   | logistic.py             |
| Xθ, Xᵀr, XᵀSX for a block of rows        | dense.py, categories.py |
| z, the loss, its gradient, its Hessian   | objective.py            |
| x with A·x = b                           | cholesky.py             |

The steps θ - H⁻¹∇ and θ - α∇ are in solvers/, and the distance to the boundary is in
model/classifier.py.

Arguments are taken on trust: the data layer and `functions.py` have checked them.
"""
